/* Decodes a small image to 8-bit RGBA, whatever its checksums say. */
#include <png.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SIDE = 256, MAX_ALLOCATION = 64 * 1024, MAX_PIXEL_BYTES = 8 };

typedef struct {
    const uint8_t *next;
    size_t left;
} Input;

static void read_input(png_structp png, png_bytep to, size_t size) {
    Input *input = png_get_io_ptr(png);
    if (size > input->left) png_error(png, "the input ends early");
    memcpy(to, input->next, size);
    input->next += size;
    input->left -= size;
}

/* A chunk may claim gigabytes, which libpng would clear before it reads any. */
static png_voidp allocate(png_structp png, png_alloc_size_t size) {
    (void)png;
    return size <= MAX_ALLOCATION ? malloc(size) : NULL;
}

static void on_error(png_structp png, png_const_charp message) {
    (void)message;
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {
    (void)png, (void)message;
}

static void decode(png_structp png, png_infop info) {
    png_set_mem_fn(png, NULL, allocate, NULL);
    png_set_crc_action(png, PNG_CRC_QUIET_USE, PNG_CRC_QUIET_USE);
    png_set_option(png, PNG_IGNORE_ADLER32, PNG_OPTION_ON);
    png_set_user_limits(png, MAX_SIDE, MAX_SIDE);
    png_read_info(png, info);

    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
    uint32_t rows = png_set_interlace_handling(png) * png_get_image_height(png, info);
    png_read_update_info(png, info);

    uint8_t row[MAX_SIDE * MAX_PIXEL_BYTES] = {0};
    while (rows--) png_read_row(png, row, NULL);
    png_read_end(png, info);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    Input input = {data, size};
    png_set_read_fn(png, &input, read_input);
    if (info) {
        if (!setjmp(png_jmpbuf(png))) decode(png, info);
    }
    png_destroy_read_struct(&png, &info, NULL);
    return 0;
}
