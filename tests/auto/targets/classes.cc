/* An interpreter in C++, whose allocations and handlers may throw. */
extern "C" int printf(const char *format, ...);

struct Guard {
    ~Guard() {
        printf("unwound\n");
    }
};

namespace toy {
class Vm {
    long *volatile cells;
    volatile long sum;

  public:
    void run(const unsigned char *pc);
};

__attribute__((noinline)) void Vm::run(const unsigned char *pc) {
    Guard guard;
    for (;;) switch (*pc++) {
        case 0: return;
        case 1: cells = new long[*pc++]; break;
        case 2: delete[] cells; break;
        case 3: sum = sum + 1; break;
        case 4: sum = sum * 3; break;
        case 5: throw 1;
        }
}
} // namespace toy

unsigned char code[] = {1, 5, 2, 5};

int main() {
    try {
        toy::Vm().run(code);
    } catch (int) {
        return 0;
    }
    return 1;
}
