# Each public header must compile on its own, as C and as C++, in a project with strict warnings.

PUBLIC_HEADERS := $(wildcard include/trigex/*.h)
HEADER_FLAGS := -Iinclude -fsyntax-only -pedantic -Wall -Wextra -Wconversion -Wshadow -Werror

.PHONY: check-headers

# Included twice to try the guard. The typedef is there because C forbids an empty file.
$(BUILD)/headers/%.checked: include/%.h $(PUBLIC_HEADERS)
	@mkdir -p $(@D)
	@printf '#include <%s.h>\n#include <%s.h>\ntypedef int not_empty;\n' $* $* >$(@:.checked=.c)
	$(call step,CC)$(CC) -std=c11 $(HEADER_FLAGS) $(@:.checked=.c)
	$(call step,CXX)$(CXX) -std=c++11 -x c++ $(HEADER_FLAGS) $(@:.checked=.c)
	@touch $@

check-headers: $(PUBLIC_HEADERS:include/%.h=$(BUILD)/headers/%.checked)

test: check-headers
