# cmake -DPROGRAM=... -DFOLDER=... -DVERSION=... -P ManualPage.cmake
# Sets the help of bough-cc as its manual page.
execute_process(COMMAND ${PROGRAM} --bough-help OUTPUT_VARIABLE help
                COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "-" "\\-" help "${help}")
string(REGEX REPLACE "^usage: ([^\n]*)\n\n" "\\1\n.SH DESCRIPTION\n.nf\n" help "${help}")
foreach(name bough-cc bough-c++)
  file(WRITE ${FOLDER}/${name}.1 ".TH BOUGH-CC 1 \"\" \"Bough ${VERSION}\" \"Bough Manual\"
.SH NAME
bough\\-cc, bough\\-c++ \\- Compile and link a program that profiles itself
.SH SYNOPSIS
${help}.fi
.SH SEE ALSO
.BR bough (1),
.BR bough\\-record (1)
")
endforeach()
