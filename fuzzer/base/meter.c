#include "fuzzer/base/meter.h"

#include "fuzzer/base/clock.h"
#include "fuzzer/base/terminal.h"
#include "fuzzer/base/text.h"

static const double redraw_seconds = 0.2, shortest_silence = 2, longest_silence = 60;

double meter_silence(double elapsed, double shortest) {
    return MIN(MAX(elapsed / 2, shortest), longest_silence);
}

void meter_show(Meter *meter, const char *format, ...) {
    double now = clock_now();
    if (!meter || now < meter->next) return;
    bool is_new = meter->began == 0;
    if (is_new) meter->began = now;
    Terminal terminal = terminal_measure();
    double silence = meter_silence(now - meter->began, shortest_silence);
    meter->next = now + (terminal.columns ? redraw_seconds : silence);
    if (is_new) return;

    char line[256];
    FORMAT_ARGUMENTS(line, format);
    meter->on_screen = terminal.columns;
    meter->on_screen ? terminal_draw(terminal, line) : (void)fprintf(stderr, "%s\n", line);
}

void meter_clear(Meter *meter) {
    if (meter && meter->on_screen) terminal_erase();
    if (meter) meter->on_screen = false;
}
