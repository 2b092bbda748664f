/*
 * libhfsh: read, write and check Apache HBase HFiles. See libhfsh(3). This includes every header.
 *
 * Outputs come first in an argument list. An object delivered through ** is the caller's to free,
 * unless it is const; any other pointer is borrowed. Every free function accepts NULL. The library
 * never prints or exits. An object serves one thread at a time unless its comment says otherwise.
 *
 * A struct that starts with `size` may grow in later releases. Set that field to its sizeof, also
 * where the library fills in the rest. Options may be NULL, and a zero field takes its default.
 */
#ifndef HFSH_HFSH_H
#define HFSH_HFSH_H

#define HF_VERSION "0.2.0"

#include <hfsh/arrow.h>
#include <hfsh/cell.h>
#include <hfsh/context.h>
#include <hfsh/dataset.h>
#include <hfsh/diff.h>
#include <hfsh/error.h>
#include <hfsh/reader.h>
#include <hfsh/scan.h>
#include <hfsh/staging.h>
#include <hfsh/table.h>
#include <hfsh/verify.h>
#include <hfsh/writer.h>

#endif
