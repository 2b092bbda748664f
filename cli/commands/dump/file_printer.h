/* Printing the stored cells of files, one file after another, formatted on all threads. */
#ifndef CLI_COMMANDS_DUMP_FILE_PRINTER_H
#define CLI_COMMANDS_DUMP_FILE_PRINTER_H

#include "cli/commands/dump/file_list.h"
#include "cli/options/cell_printer.h"

struct file_printing {
    struct invocation *call;
    struct cell_printer *printer;
    hf_cell_style style;
    hf_selection selection;
    uint64_t cells_left; /* under --limit */
};

/* HFiles and logs. A file that fails is reported after its sound cells, and the next follows. */
hf_status print_files(struct file_printing *printing, const struct file_list *files, hf_error *err);
/* The same, with the sound blocks of a damaged file and a warning for each loss. */
hf_status print_salvage(struct file_printing *printing, const struct file_list *files,
                        hf_error *err);

#endif
