#pragma once

/* Such as "SEGV". Every real-time signal is "RT". */
const char *signal_name(int number);
