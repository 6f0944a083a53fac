/* Loops whose only comparison closes them. */
typedef struct {
    int size, token;
} Parser;

int work(int number);
void advance(Parser *parser);

/* These depend on data. */

void until_result(void) {
    do work(0);
    while (work(1) != 1234);
}

void while_element(const int *elements) {
    do work(0);
    while (*elements++ == 1234);
}

void while_index(const int *elements) {
    int i = 0;
    do work(++i);
    while (elements[i] == i);
}

void until_token(Parser *parser) {
    do advance(parser);
    while (parser->token != 1234);
}

void until_sum(void) {
    int sum = 0;
    do sum += work(0);
    while (sum != 1234);
}

/* These only count, or look for the end of a string. */

void count_up(int size) {
    int i = 0;
    do work(i);
    while (++i < size);
}

void count_down(int size) {
    do work(size);
    while (--size);
}

void count_to_field(const Parser *parser) {
    int i = 0;
    do work(i);
    while (++i < parser->size);
}

void count_to_result(void) {
    int i = 0;
    do work(i);
    while (++i < work(0));
}

void count_digits(int number) {
    do work(number);
    while (number /= 10);
}

void count_bits(unsigned number) {
    do work(0);
    while (number >>= 1);
}

void to_end_of_string(const char *text) {
    do work(0);
    while (*text++);
}
