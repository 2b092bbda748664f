/* Each function reads its arguments, and makes its call without Python's lock. */
#include "cli/python/native/native.h"

#define UNLOCKED(call)                                                                             \
    do {                                                                                           \
        PyThreadState *thread = PyEval_SaveThread();                                               \
        status = (call);                                                                           \
        PyEval_RestoreThread(thread);                                                              \
    } while (0)

static PyObject *make_context(PyObject *module, PyObject *arguments)
{
    (void)module;
    hf_context_options options = {0};
    Py_ssize_t memory;
    struct handle *own;
    hf_error err;
    if (!PyArg_ParseTuple(arguments, "InO&O&", &options.threads, &memory, to_bytes,
                          &options.master_key, to_bytes, &options.dictionary) ||
        !(own = handle_make(NULL)))
        return NULL;
    options.memory = (size_t)memory;
    return handle_result(own, hf_context_create(&own->context, &options, &err), &err);
}

static PyObject *cancel(PyObject *module, PyObject *capsule)
{
    (void)module;
    struct handle *handle;
    if (!to_handle(capsule, &handle))
        return NULL;
    hf_context_cancel(handle->context);
    return Py_BuildValue("");
}

static PyObject *open_table(PyObject *module, PyObject *arguments)
{
    (void)module;
    hf_table_options options = {.size = sizeof options};
    struct handle *parent, *own;
    PyObject *keys;
    if (!PyArg_ParseTuple(arguments, "O&O&O&O&O&O", to_handle, &parent, to_text, &options.directory,
                          to_text, &options.name, to_text, &options.schema_file, to_text,
                          &options.splits_file, &keys) ||
        (keys != Py_None && !(options.split_keys = make_byte_list(keys))))
        return NULL;
    options.split_count = options.split_keys ? (size_t)PyTuple_Size(keys) : 0;
    hf_status status = HF_OK;
    hf_error err;
    if ((own = handle_make(parent)))
        UNLOCKED(hf_table_open(&own->table, own->context, &options, &err));
    PyMem_Free((void *)options.split_keys);
    return own ? handle_result(own, status, &err) : NULL;
}

static PyObject *open_dataset(PyObject *module, PyObject *arguments)
{
    (void)module;
    hf_open_options options = {.size = sizeof options};
    struct handle *parent, *own;
    const char *path;
    int no_wal;
    if (!PyArg_ParseTuple(arguments, "O&O&O&pO&", to_handle, &parent, to_text, &path, to_text,
                          &options.name, &no_wal, to_text, &options.wal_dir) ||
        !(own = handle_make(parent)))
        return NULL;
    options.no_wal = no_wal;
    options.table = own->table;
    hf_status status;
    hf_error err;
    UNLOCKED(hf_dataset_open(&own->dataset, own->context, path, &options, &err));
    return handle_result(own, status, &err);
}

static PyObject *list_ignored(PyObject *module, PyObject *capsule)
{
    (void)module;
    struct handle *handle;
    const char *path, *reason;
    PyObject *list = to_handle(capsule, &handle) ? PyList_New(0) : NULL;
    for (size_t i = 0; list && hf_dataset_ignored(&path, &reason, handle->dataset, i); i++) {
        PyObject *pair = Py_BuildValue("ys", path, reason);
        if (!pair || PyList_Append(list, pair) != 0)
            Py_CLEAR(list);
        Py_DecRef(pair);
    }
    return list;
}

static PyObject *get_gaps(PyObject *module, PyObject *capsule)
{
    (void)module;
    struct handle *handle;
    return to_handle(capsule, &handle) ? PyLong_FromUnsignedLong(handle->gaps) : NULL;
}

/* ---- Reading ---- */

struct request {
    hf_scan_options scan;
    hf_row_options rows;
};

/* Of a tuple of names and texts in turn. */
static hf_key_part *make_key(size_t *count, PyObject *tuple)
{
    hf_bytes *items = make_byte_list(tuple);
    *count = items ? (size_t)PyTuple_Size(tuple) / 2 : 0;
    hf_key_part *parts = items ? PyMem_Malloc((*count + 1) * sizeof *parts) : NULL;
    for (size_t i = 0; parts && i < *count; i++)
        parts[i] = (hf_key_part){(const char *)items[2 * i].ptr, items[2 * i + 1]};
    PyMem_Free(items);
    return parts || !items ? parts : (hf_key_part *)PyErr_NoMemory();
}

static bool read_request(struct request *request, PyObject *tuple)
{
    hf_scan_options *scan = &request->scan;
    hf_row_options *rows = &request->rows;
    hf_selection *selection = &scan->selection;
    struct optional_number min_ts, max_ts, as_of, now, limit;
    int reversed, allow_gaps, stored, no_catalog;
    PyObject *columns, *types, *key;
    if (!PyArg_ParseTuple(tuple, "O&O&O&O&O&O&O&O&O&O&ppppO&OOO", to_bytes, &selection->rows.start,
                          to_bytes, &selection->rows.stop, to_bytes, &selection->row, to_bytes,
                          &selection->prefix, to_bytes, &scan->filter, to_number, &min_ts,
                          to_number, &max_ts, to_number, &as_of, to_number, &now, to_number, &limit,
                          &reversed, &allow_gaps, &stored, &no_catalog, to_catalog, &rows->catalog,
                          &columns, &types, &key))
        return false;
    selection->one_row = selection->row.ptr != NULL;
    selection->has_min_ts = min_ts.is_set, selection->min_ts = min_ts.value;
    selection->has_max_ts = max_ts.is_set, selection->max_ts = max_ts.value;
    scan->has_as_of = as_of.is_set, scan->as_of = as_of.value;
    scan->has_now = now.is_set, scan->now_ms = now.value;
    scan->reversed = reversed;
    scan->allow_gaps = allow_gaps;
    scan->stored = stored;
    rows->has_row_limit = limit.is_set, rows->row_limit = (uint64_t)limit.value;
    rows->no_catalog = no_catalog;
    return (rows->columns = make_words(columns)) && (rows->types = make_words(types)) &&
           (rows->key = make_key(&rows->key_count, key));
}

/* Gives a handle, and with `counts` the count before it. */
static PyObject *select_rows(PyObject *module, PyObject *arguments)
{
    (void)module;
    struct request request = {{.size = sizeof request.scan},
                              {sizeof request.rows, .scan = &request.scan}};
    struct handle *parent, *own = NULL;
    PyObject *tuple;
    int counts;
    uint64_t count = 0;
    hf_status status = HF_OK;
    hf_error err;
    if (PyArg_ParseTuple(arguments, "O&pO", to_handle, &parent, &counts, &tuple) &&
        read_request(&request, tuple) && (own = handle_make(parent))) {
        request.scan.gaps = &own->gaps;
        if (counts)
            UNLOCKED(hf_dataset_count(&count, own->dataset, &request.rows, &err));
        else
            UNLOCKED((request.scan.stored ? hf_dataset_cells : hf_dataset_rows)(
                &own->rowset, own->dataset, &request.rows, &err));
    }
    PyMem_Free((void *)request.rows.columns);
    PyMem_Free((void *)request.rows.types);
    PyMem_Free((void *)request.rows.key);
    return own ? Py_BuildValue("KN", (unsigned long long)count, handle_result(own, status, &err))
               : NULL;
}

/* ---- Checking and writing ---- */

static PyObject *verify(PyObject *module, PyObject *arguments)
{
    (void)module;
    hf_verify_options options = {.size = sizeof options};
    struct handle *handle;
    struct optional_number now;
    PyObject *path_tuple, *settings;
    int no_wal;
    if (!PyArg_ParseTuple(arguments, "O&OO&pO&IOO&O&O&", to_handle, &handle, &path_tuple, to_text,
                          &options.name, &no_wal, to_text, &options.wal_dir, &options.hbase_release,
                          &settings, to_number, &now, to_catalog, &options.catalog, to_text,
                          &options.repair_options))
        return NULL;
    options.table = handle->table;
    options.no_wal = no_wal;
    options.has_now = now.is_set, options.now_ms = now.value;
    const char **paths = make_words(path_tuple), *text = NULL;
    hf_report *report = NULL;
    PyObject *result = NULL;
    if (paths && (options.loader_settings = make_words(settings))) {
        size_t count = (size_t)PyTuple_Size(path_tuple);
        hf_status status;
        hf_error err;
        UNLOCKED(hf_verify(&report, handle->context, paths, count, &options, &err));
        result = status < 0 || hf_report_json(&text, report, &err) < 0 ? raise_failure(&err)
                                                                       : PyUnicode_FromString(text);
    }
    hf_report_free(report);
    PyMem_Free((void *)options.loader_settings);
    PyMem_Free((void *)paths);
    return result;
}

struct writing {
    const char *path;
    hf_staging_options staging;
    hf_arrow_input_options input;
    struct ArrowArrayStream *stream;
    hf_staging_summary summary; /* without its files */
};

static hf_status write_directory(struct writing *work, hf_context *context, hf_error *err)
{
    hf_staging *staging;
    const hf_staging_summary *summary = NULL;
    hf_status status = hf_staging_create(&staging, context, work->path, &work->staging, err);
    if (status == HF_OK)
        status = hf_staging_append_arrow(staging, work->stream, &work->input, err);
    if (status == HF_OK && (status = hf_staging_commit(&summary, staging, err)) == HF_OK)
        work->summary = *summary;
    hf_staging_free(staging);
    return status;
}

static PyObject *write_stream(PyObject *module, PyObject *arguments)
{
    (void)module;
    struct writing work = {.staging.size = sizeof work.staging, .input.size = sizeof work.input};
    struct handle *handle;
    struct optional_number timestamp;
    PyObject *capsule;
    if (!PyArg_ParseTuple(arguments, "O&OO&O&O&O&O&zzzz", to_handle, &handle, &capsule, to_text,
                          &work.path, to_catalog, &work.input.catalog, to_bytes, &work.input.family,
                          to_text, &work.input.row_key, to_number, &timestamp,
                          &work.staging.duplicates, &work.staging.compression,
                          &work.staging.encoding, &work.staging.bloom) ||
        !(work.stream = PyCapsule_GetPointer(capsule, STREAM_CAPSULE)))
        return NULL;
    work.staging.table = handle->table;
    work.input.has_timestamp = timestamp.is_set, work.input.timestamp = timestamp.value;
    hf_status status;
    hf_error err;
    UNLOCKED(write_directory(&work, handle->context, &err));
    return status < 0 ? raise_failure(&err)
                      : Py_BuildValue("nKK", (Py_ssize_t)work.summary.file_count,
                                      (unsigned long long)work.summary.cells,
                                      (unsigned long long)work.summary.size);
}

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void)
{
    static PyMethodDef functions[] = {
        {"context", make_context, METH_VARARGS, NULL},
        {"cancel", cancel, METH_O, NULL},
        {"table", open_table, METH_VARARGS, NULL},
        {"dataset", open_dataset, METH_VARARGS, NULL},
        {"ignored", list_ignored, METH_O, NULL},
        {"select", select_rows, METH_VARARGS, NULL},
        {"gaps", get_gaps, METH_O, NULL},
        {"stream", native_stream, METH_VARARGS, NULL},
        {"stream_fields", native_stream_fields, METH_O, NULL},
        {"stream_next", native_stream_next, METH_O, NULL},
        {"verify", verify, METH_VARARGS, NULL},
        {"write", write_stream, METH_VARARGS, NULL},
        {0},
    };
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "hfsh._native", .m_size = -1,
                                     .m_methods = functions};
    PyObject *module = PyModule_Create(&definition);
    if (module && PyModule_AddStringConstant(module, "VERSION", HF_VERSION) != 0)
        Py_CLEAR(module);
    return module;
}
