/* Reading a command's arguments, and explaining them. */
#pragma once

#include "player/call.h"

/* `call` has its command and is otherwise zeroes. The files are gathered at the start of `arguments`. */
vr_cli_exit vr_cli_parse(vr_cli_call *call, char **arguments, size_t count);
void vr_cli_print_command_help(const vr_cli_command *command);
/* Without its dashes. */
const char *vr_cli_flag_name(vr_cli_flag flag);
/* The flag's number if it was given. */
double vr_cli_number_or(const vr_cli_call *call, vr_cli_flag flag, double otherwise);
/* That of --jobs, or else of the cores. */
size_t vr_cli_job_count(const vr_cli_call *call);
