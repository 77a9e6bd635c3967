# Gives any Makefile these targets. Set PROGRAM, then include this file.
#
#   make profile   measures the program, if it or the way to run it has changed
#   make report    prints the report, profiling first if need be
#   make view      serves the profile to a browser
#   make compare   shows what changed since the run before, or since BASE=FOLDER
#
# Each run gets a folder in $(PROFILES), and none is ever deleted. The links `latest` and
# `previous` point at the last two.

PROGRAM ?= $(error Set PROGRAM to the executable to profile)
ARGUMENTS ?=
# Files whose change calls for a new run, and what starts it, such as `mpirun -n 4`.
INPUTS ?=
LAUNCHER ?=
HPCRUN_FLAGS ?= -t
REPORT_FLAGS ?=
PROFILES ?= profiles
BASE ?= $(PROFILES)/previous

hpclite_goal := $(.DEFAULT_GOAL)
hpclite_run := $(PROFILES)/latest
hpclite_command = $(strip $(LAUNCHER) hpcrun $(HPCRUN_FLAGS) -o $(hpclite_run)/measurements \
    $(if $(findstring /,$(PROGRAM)),,./)$(PROGRAM) $(ARGUMENTS))

.PHONY: profile report view compare hpclite-always

profile: $(hpclite_run)/database/meta.db

report: profile
	@hpcreport $(REPORT_FLAGS) $(hpclite_run)/database

view: profile
	hpctraceserver $(hpclite_run)/database

compare: profile
	@test -e $(BASE) || { echo "There is no $(BASE) yet: change the program and run this again." >&2; exit 1; }
	@hpcreport --diff $(firstword $(wildcard $(BASE)/database $(BASE)/measurements) $(BASE)) $(REPORT_FLAGS) $(hpclite_run)/database

# Rewritten only when the command changes, so that it can be a prerequisite.
$(PROFILES)/command: export HPCLITE_COMMAND = $(hpclite_command)
$(PROFILES)/command: hpclite-always
	@mkdir -p $(@D)
	@printf '%s\n' "$$HPCLITE_COMMAND" | cmp -s - $@ || printf '%s\n' "$$HPCLITE_COMMAND" > $@

# A program that fails or is killed still leaves a profile worth reading.
$(hpclite_run)/command: $(PROGRAM) $(INPUTS) $(PROFILES)/command
	@cd $(PROFILES) && if [ -e latest/command ]; then mv -T latest previous; fi && \
	    number=1 && while [ -e run-$$number ]; do number=$$((number + 1)); done && \
	    mkdir run-$$number && ln -sfn run-$$number latest
	$(hpclite_command) || test -d $(@D)/measurements
	@cp $(PROFILES)/command $@

$(hpclite_run)/database/meta.db: $(hpclite_run)/command
	@hpcstruct-lite $(hpclite_run)/measurements | hpcmerge --force -o $(@D) > /dev/null

.DEFAULT_GOAL := $(hpclite_goal)
