# Builds one adapter's two harnesses. scripts/example.sh runs it in the folder for the objects, with:
#   ADAPTER  the adapter's folder      TREE  the interpreter's source
#   CC       lpcfuzz-cc                BIN   where the harnesses go, as lpcfuzz-NAME[-program]
# Each of these paths is a link in that folder, since make cannot take spaces.
#
# Any other builder compiles the output of annotate.sh, the C files of common/ and those of the
# adapter, with one of guest.c and program.c. For guest.c it must pass -DFIXED_GUEST to every file,
# the interpreter's too, which leaves out the assertions and the fault points. program.c needs no flag.
include $(ADAPTER)/adapter.mk

GUEST_SANITIZER ?= address
PROGRAM_SANITIZER ?= address
CFLAGS ?= -O2 -g

common := $(wildcard $(ADAPTER)/../common/*.[ch])
edits := $(ADAPTER)/../common/edits.sh
own := $(wildcard $(ADAPTER)/*)
shared := $(filter-out %/guest.c %/program.c,$(filter %.c,$(common) $(own)))
interpreter := $(notdir $(wildcard annotated/*.c))
engine := $(BIN)/../lib/liblpcfuzz.a
header := $(BIN)/../include/lpcfuzz.h
heap := $(wildcard $(BIN)/../include/lpcfuzz/heap.h $(BIN)/../include/lpcfuzz/heap/*.h)
guest_flags := -DFIXED_GUEST
flags = $(CFLAGS) $($(1)_flags) -Iannotated -I$(ADAPTER)/../common $(filter-out %=none,-fsanitize=$(2))

harnesses: $(BIN)/lpcfuzz-$(NAME) $(BIN)/lpcfuzz-$(NAME)-program

# A goal of its own, to be made first: it decides which sources there are.
annotated: $(edits) $(filter-out %.c,$(own) $(common)) $(shell find $(TREE)/ -name '*.[ch]' ! -path '* *')
	rm -rf annotated annotated.partial objects-* && mkdir annotated.partial
	$(ADAPTER)/annotate.sh $(TREE) annotated.partial
	mv annotated.partial annotated && touch annotated

# harness JOB SUFFIX SANITIZER. BIN may hold a newer harness that was built with other options.
define harness
$(BIN)/lpcfuzz-$(NAME)$(2): objects-$(1)-$(3)/$(1) always
	cmp --silent $$< $$@ || install $$< $$@

objects-$(1)-$(3)/$(1): $(interpreter:%.c=objects-$(1)-$(3)/%.o) $(own) $(common) $(heap) $(engine)
	$(CC) $(call flags,$(1),$(3)) $(ADAPTER)/$(1).c $(shared) $$(filter %.o,$$^) -lm -o $$@

objects-$(1)-$(3)/%.o: annotated/%.c $(header)
	mkdir -p $$(@D)
	$(CC) $(call flags,$(1),$(3)) -w -c $$< -o $$@
endef
$(eval $(call harness,guest,,$(GUEST_SANITIZER)))
$(eval $(call harness,program,-program,$(PROGRAM_SANITIZER)))

.PHONY: harnesses always
.DELETE_ON_ERROR:
