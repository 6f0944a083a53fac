#include <stddef.h>

size_t count_digits(const unsigned char *data, size_t size);

size_t count_digits(const unsigned char *data, size_t size) {
    size_t count = 0;
    while (count < size && data[count] >= '0' && data[count] <= '9') count++;
    return count;
}
