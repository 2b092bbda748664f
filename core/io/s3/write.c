/* The S3 backend: a small file in one request, and a large one in parts, several at a time. */
#include <inttypes.h>
#include <stdio.h>

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/io/path.h"
#include "core/io/s3/s3.h"
#include "core/io/transfer.h"

/* Parts double in size after each thousand, so that S3's ten thousand can hold its largest file. */
#define FIRST_PART_SIZE (8 * HF_MIB)
#define PARTS_OF_A_SIZE 1000
#define MAX_PARTS 10000
#define COPIED_PART_SIZE (512 * HF_MIB)
#define PART_SLOTS 4
#define PATIENCE 3
#define WRITER_HEADER "x-amz-meta-hfsh-writer"

typedef struct s3_upload s3_upload;

typedef struct {
    hf_transfer transfer;
    const s3_upload *upload;
    size_t number; /* from 1; 0 while it is not being sent */
    hf_buffer bytes;
    char etag[HF_S3_ETAG_SIZE];
} s3_part;

struct s3_upload {
    hf_upload base;
    const char *path;
    bool replace, finished;
    char writer[sizeof "0123456789abcdef"]; /* tells our object from another's of the same name */
    hf_transfers *transfers;
    hf_buffer id;       /* empty until a second part is needed */
    hf_buffer manifest; /* the parts that have arrived, in order */
    hf_buffer original; /* of a copy: the header that names what the parts come from */
    uint64_t original_size;
    size_t started;
    s3_part parts[PART_SLOTS];
};

hf_status hf_s3_create(hf_upload **out, hf_context *context, const char *path, bool replace,
                       int mode, hf_error *err)
{
    (void)mode;
    s3_upload *upload = calloc(1, sizeof *upload);
    if (!upload)
        return hf_fail_memory(err);
    *out = &upload->base;
    upload->base.context = context;
    upload->path = path;
    upload->replace = replace;
    snprintf(upload->writer, sizeof upload->writer, "%016" PRIx64, hf_unique_number());
    return hf_transfers_get(&upload->transfers, context, err);
}

static hf_shown writer_header(const s3_upload *upload)
{
    hf_shown header;
    snprintf(header.text, sizeof header.text, WRITER_HEADER ": %s", upload->writer);
    return header;
}

static hf_status visit_start(const hf_xml_element *element, void *owner, hf_error *err)
{
    s3_upload *upload = owner;
    if (hf_ends_with(element->path, "/UploadId")) {
        hf_buffer_set(&upload->id, hf_bytes_of(element->text));
        hf_buffer_text(&upload->id); /* other threads read it as a C string */
    }
    return hf_buffer_check(&upload->id, err);
}

/* Not stopped by a cancellation, which would leave an upload whose id nobody knows. */
static hf_status start_multipart(s3_upload *upload, hf_error *err)
{
    hf_http_response response = {0};
    hf_shown writer = writer_header(upload);
    hf_s3_call call = {upload->path,
                       .effect = HF_S3_CREATES,
                       .parameters = {{"uploads", ""}},
                       .headers = {writer.text},
                       .request = {.method = "POST", .after_cancel = true},
                       .proof_element = "/InitiateMultipartUploadResult/UploadId"};
    hf_status status = hf_s3_ask(&response, upload->base.context, &call, err);
    if (status == HF_OK)
        status = hf_s3_parse_reply(&response, visit_start, upload, err);
    hf_http_response_release(&response);
    HF_TRY(status);
    hf_buffer_append_text(&upload->manifest, "<CompleteMultipartUpload>");
    return upload->id.len ? HF_OK : hf_fail(err, HF_EIO, "S3 gave the upload no id");
}

static hf_status visit_copied(const hf_xml_element *element, void *owner, hf_error *err)
{
    (void)err;
    s3_part *part = owner;
    if (hf_ends_with(element->path, "/ETag"))
        snprintf(part->etag, sizeof part->etag, "%s", element->text);
    return HF_OK;
}

static hf_status send_part(hf_transfer *transfer, hf_error *err)
{
    s3_part *part = (s3_part *)transfer;
    char number[HF_DECIMAL_MAX + 1];
    snprintf(number, sizeof number, "%zu", part->number);
    hf_s3_call call = {
        part->upload->path,
        .parameters = {{"partNumber", number}, {"uploadId", (const char *)part->upload->id.ptr}},
        .request = {.method = "PUT",
                    .body = hf_buffer_bytes(&part->bytes),
                    .patience = PATIENCE,
                    .abandoned = &transfer->abandoned}};
    char range[sizeof "x-amz-copy-source-range: bytes=-" + 2 * HF_DECIMAL_MAX];
    bool is_copy = part->upload->original.len;
    if (is_copy) {
        uint64_t first = (uint64_t)(part->number - 1) * COPIED_PART_SIZE;
        snprintf(range, sizeof range, "x-amz-copy-source-range: bytes=%" PRIu64 "-%" PRIu64, first,
                 HF_MIN(first + COPIED_PART_SIZE, part->upload->original_size) - 1);
        call.headers[0] = (const char *)part->upload->original.ptr;
        call.headers[1] = part->upload->original_size > COPIED_PART_SIZE ? range : NULL;
        call.effect = HF_S3_COPIES;
        call.proof_element = "/CopyPartResult/ETag";
    } else {
        call.proof_header = "ETag";
    }
    hf_http_response response = {0};
    hf_status status = hf_s3_ask(&response, part->upload->base.context, &call, err);
    hf_s3_etag(part->etag, &response);
    if (status == HF_OK && is_copy)
        status = hf_s3_parse_reply(&response, visit_copied, part, err);
    hf_http_response_release(&response);
    if (status == HF_OK && (!*part->etag || strpbrk(part->etag, "<&")))
        return hf_fail(err, HF_EIO, "S3 gave part %zu no usable ETag", part->number);
    return status;
}

static s3_part *open_part(s3_upload *upload)
{
    return &upload->parts[upload->started % PART_SLOTS];
}

static hf_status await_part(s3_upload *upload, s3_part *part, hf_error *err)
{
    if (!part->number)
        return HF_OK;
    HF_TRY(hf_transfer_wait(upload->transfers, &part->transfer, err));
    hf_buffer_printf(&upload->manifest, "<Part><PartNumber>%zu</PartNumber><ETag>%s</ETag></Part>",
                     part->number, part->etag);
    part->number = part->bytes.len = 0;
    return HF_OK;
}

/* Sends the open part off, and waits until the slot for the next is free. */
static hf_status dispatch_part(s3_upload *upload, hf_error *err)
{
    if (upload->started == MAX_PARTS)
        return hf_fail(err, HF_EIO, "the file is larger than S3 allows");
    if (!upload->id.len)
        HF_TRY(start_multipart(upload, err));
    s3_part *part = open_part(upload);
    part->transfer.run = send_part;
    part->upload = upload;
    part->number = ++upload->started;
    hf_transfer_start(upload->transfers, &part->transfer);
    return await_part(upload, open_part(upload), err);
}

hf_status hf_s3_write(hf_upload *upload, hf_bytes bytes, hf_error *err)
{
    s3_upload *s3 = (s3_upload *)upload;
    while (bytes.len) {
        hf_buffer *part = &open_part(s3)->bytes;
        size_t room = (FIRST_PART_SIZE << s3->started / PARTS_OF_A_SIZE) - part->len;
        size_t taken = HF_MIN(room, bytes.len);
        hf_buffer_append(part, hf_bytes_at(bytes.ptr, taken));
        bytes = hf_bytes_after(bytes, taken);
        HF_TRY(room ? hf_buffer_check(part, err) : dispatch_part(s3, err));
    }
    return HF_OK;
}

/* A request whose reply was lost is refused when it is repeated, because it has had its effect. */
static bool object_is_ours(const s3_upload *upload)
{
    hf_error ignored;
    hf_http_response head = {0};
    uint64_t size;
    bool ours = hf_s3_head(&head, &size, upload->base.context, upload->path,
                           (hf_http_request){.tidying = true}, &ignored) == HF_OK &&
                hf_bytes_equal(hf_http_header(&head, WRITER_HEADER), hf_bytes_of(upload->writer));
    hf_http_response_release(&head);
    return ours;
}

/* Sends the request that makes the object appear. */
static hf_status publish(s3_upload *upload, hf_s3_call *call, hf_error *err)
{
    hf_http_response response = {0};
    call->request.patience = PATIENCE;
    call->headers[1] = upload->replace ? NULL : "If-None-Match: *";
    hf_status status = hf_s3_ask(&response, upload->base.context, call, err);
    if (response.status == 501 && call->headers[1]) { /* a store without conditional writes */
        call->headers[1] = NULL;
        status = hf_s3_ask(&response, upload->base.context, call, err);
    }
    if (status < 0 && object_is_ours(upload))
        status = HF_OK;
    else if (response.status == 412)
        status = hf_fail(err, HF_EEXISTS, "already exists");
    hf_http_response_release(&response);
    upload->finished = status == HF_OK;
    return status;
}

hf_status hf_s3_finish(hf_upload *upload, hf_error *err)
{
    s3_upload *s3 = (s3_upload *)upload;
    hf_shown writer = writer_header(s3);
    hf_s3_call call = {.path = s3->path};
    if (!s3->id.len) {
        call.headers[0] = writer.text;
        call.effect = HF_S3_CREATES;
        call.proof_header = "ETag";
        call.request.method = "PUT";
        call.request.body = hf_buffer_bytes(&open_part(s3)->bytes);
        return publish(s3, &call, err);
    }

    HF_TRY(dispatch_part(s3, err));
    for (size_t i = 0; i < PART_SLOTS; i++)
        HF_TRY(await_part(s3, &s3->parts[(s3->started + i) % PART_SLOTS], err));
    hf_buffer_append_text(&s3->manifest, "</CompleteMultipartUpload>");
    HF_TRY(hf_buffer_check(&s3->manifest, err));
    call.parameters[0] = (hf_s3_parameter){"uploadId", hf_buffer_text(&s3->id)};
    call.headers[0] = "Content-Type: application/xml";
    call.proof_element = "/CompleteMultipartUploadResult";
    call.request.method = "POST";
    call.request.body = hf_buffer_bytes(&s3->manifest);
    return publish(s3, &call, err);
}

/* The parts of an upload that is never completed stay, unseen and charged for. */
static void abort_multipart(s3_upload *upload)
{
    hf_error ignored;
    hf_http_response response = {0};
    hf_s3_call call = {upload->path, .effect = HF_S3_LEAVES,
                       .parameters = {{"uploadId", hf_buffer_text(&upload->id)}},
                       .request = {.method = "DELETE", .tidying = true}};
    hf_s3_ask(&response, upload->base.context, &call, &ignored);
    hf_http_response_release(&response);
}

void hf_s3_release(hf_upload *upload)
{
    s3_upload *s3 = (s3_upload *)upload;
    for (size_t i = 0; i < PART_SLOTS; i++) {
        if (s3->parts[i].number)
            hf_transfer_abandon(s3->transfers, &s3->parts[i].transfer);
        hf_buffer_release(&s3->parts[i].bytes);
    }
    if (s3->id.len && !s3->finished)
        abort_multipart(s3);
    hf_buffer_release(&s3->id);
    hf_buffer_release(&s3->manifest);
    hf_buffer_release(&s3->original);
    free(s3);
}

static hf_status copy_parts(s3_upload *upload, const char *from, uint64_t size, hf_error *err)
{
    hf_buffer key = {0};
    hf_s3_key(&key, from);
    hf_buffer_append_text(&upload->original, "x-amz-copy-source: /");
    hf_url_escape(&upload->original, hf_url_split(from).authority);
    hf_buffer_append_byte(&upload->original, '/');
    hf_url_escape_path(&upload->original, hf_buffer_bytes(&key));
    hf_buffer_text(&upload->original); /* other threads read it as a C string */
    upload->original.failed |= key.failed;
    hf_buffer_release(&key);
    HF_TRY(hf_buffer_check(&upload->original, err));

    upload->original_size = size;
    HF_TRY(start_multipart(upload, err));
    while ((uint64_t)(upload->started + 1) * COPIED_PART_SIZE < size)
        HF_TRY(dispatch_part(upload, err));
    return hf_s3_finish(&upload->base, err);
}

/* In parts whatever its size, since one request copies no more than 5 GiB. */
hf_status hf_s3_copy(hf_context *context, const char *from, uint64_t size, const char *to,
                     hf_error *err)
{
    hf_upload *upload = NULL;
    hf_status status = hf_s3_create(&upload, context, to, false, -1, err);
    if (status == HF_OK)
        status = copy_parts((s3_upload *)upload, from, size, err);
    if (upload)
        hf_s3_release(upload);
    return status;
}
