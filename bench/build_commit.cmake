# Run by every build, as a script: writes the commit that SOURCE is at to OUTPUT, if it has changed.

set(commit "")
if(EXISTS ${SOURCE}/.git)
    execute_process(COMMAND git describe --always --abbrev=12 --dirty --exclude=*
        WORKING_DIRECTORY ${SOURCE} OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "const char build_commit[] = \"${commit}\";\n")
