"""The names that commit e30a8e6 offered. They are frozen: never derive them from the source."""

# Split text keeps these long lists to a few lines each.
# ruff: noqa: SIM905

FEEDBACK = "all edges none pc height ops values progress compare".split()
WITHOUT = "frontier,yield,throttle,trim,aim,solve,probe,chain,tokens,strings,splice,text,adapt"

LIMITS = "--max-len 8 --max-steps 100 --timeout 30 --max-rss 512 --suffix .txt"
START = "--seeds seeds --dict tokens.dict --time 600 --runs 100 --seed 1"
FUZZING = (
    f"{LIMITS} {START} --out out --stop-on-finding --stop-on-plateau 600 --ignore * "
    f"--without {WITHOUT} --jobs 1 --quiet"
)
RUN = f"{FUZZING} --feedback all"
PYTHON = "--allow KeyError --report-raises --examples examples.py --trace json --unguarded --list"

# Together, these lines give each command every flag that it took. Each must end with status 0.
COMMAND_LINES = [
    f"lpcfuzz run ./target {RUN} --writer name -- --guest",
    f"lpcfuzz replay ./target seeds {LIMITS} --quiet -- --guest",
    f"lpcfuzz minimize ./target failing --out out --time 600 {LIMITS} -- --guest",
    "lpcfuzz minimize ./target failing -o out -- --guest",
    f"lpcfuzz merge ./target out seeds --feedback edges,pc {LIMITS} -- --guest",
    f"lpcfuzz compare ./target {FUZZING} -- --guest",
    f"lpcfuzz check ./target {START} {LIMITS} --json -- --guest",
    f"lpcfuzz check ./target --out campaign {LIMITS} -- --guest",
    "lpcfuzz status campaign --json",
    f"lpcfuzz report campaign --out out --lcov --target ./target {LIMITS}",
    f"lpcfuzz python module.py {RUN} --writer name {PYTHON}",
    f"lpcfuzz cluster ./target {RUN} --nodes 2 --sbatch=--mem=1G --print-script",
    f"lpcfuzz demo {FUZZING}",
    "lpcvm asm guest.asm --output out",
    "lpcvm asm guest.asm -o out",
    "lpcvm disasm guest.asm",
    "lpcvm expr 1+2",
    "lpcvm verify guest.asm --args 1 --json",
    "lpcvm run guest.asm --arg 1 --store 1=2 --input failing --gas 100 --unverified --trace --json",
    f"lpcvm fuzz guest.asm --args 1 --store 1=2 --gas=100 {RUN} --writer name",
    f"lpcvm fuzz --byte-mutations {RUN} --writer name",
]

HELP_LINES = [
    *(
        f"{program} {word}"
        for program in ["lpcfuzz", "lpcvm"]
        for word in ["--help", "-h", "help", "--version", "help run", "run --help", "run -h"]
    ),
    "lpcfuzz run --version",
    "lpcfuzz-cc --help",
    "lpcfuzz-cc --version",
    "lpcfuzz-c++ --help",
    "lpcfuzz-c++ --version",
]

# The flags of a target that is started directly, with values that make a short, plain campaign.
LIBFUZZER_FLAGS = """
    -runs=100 -seed=1 -max_len=8 -max_total_time=600 -timeout=30 -rss_limit_mb=512
    -malloc_limit_mb=512 -merge=0 -minimize_crash=0 -fork=0 -ignore_crashes=0 -ignore_timeouts=1
    -ignore_ooms=1 -jobs=0 -workers=0 -reload=1 -detect_leaks=1 -only_ascii=1 -close_fd_mask=0
    -print_final_stats=1 -error_exitcode=77 -timeout_exitcode=70 -ignore_remaining_args=0
    -verbosity=1 -help=0 -dict=tokens.dict -artifact_prefix=./ -exact_artifact_path=./artifact
""".split()

# What both libraries defined, less lpc_drive and lpc_engine_marker, which no header declares.
SYMBOLS = """
    LLVMFuzzerMutate LLVMFuzzerRunDriver
    lpc_cmp lpc_cmp_bytes lpc_complete lpc_current_state lpc_describe lpc_describe_text lpc_finding
    lpc_finding_at lpc_inc lpc_max lpc_mute lpc_reject lpc_reproducer lpc_seed lpc_set
    lpc_simplification lpc_stack_hash lpc_state lpc_step lpc_token lpc_unit_id
    lpc_wants_comparisons lpc_warn
    __sancov_lowest_stack __sanitizer_cov_8bit_counters_init __sanitizer_cov_pcs_init
    __sanitizer_cov_trace_cmp1 __sanitizer_cov_trace_cmp2 __sanitizer_cov_trace_cmp4
    __sanitizer_cov_trace_cmp8 __sanitizer_cov_trace_const_cmp1 __sanitizer_cov_trace_const_cmp2
    __sanitizer_cov_trace_const_cmp4 __sanitizer_cov_trace_const_cmp8 __sanitizer_cov_trace_div4
    __sanitizer_cov_trace_div8 __sanitizer_cov_trace_gep __sanitizer_cov_trace_pc_indir
    __sanitizer_cov_trace_switch __sanitizer_on_print __sanitizer_weak_hook_memcmp
    __sanitizer_weak_hook_memmem __sanitizer_weak_hook_strcasecmp __sanitizer_weak_hook_strcasestr
    __sanitizer_weak_hook_strcmp __sanitizer_weak_hook_strncasecmp __sanitizer_weak_hook_strncmp
    __sanitizer_weak_hook_strstr
    bcmp memcmp memmem strcasecmp strcasestr strcmp strncasecmp strncmp strstr
""".split()
