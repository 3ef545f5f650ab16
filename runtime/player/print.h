/* Writing text that may come from a scene, so that it stays text. Bytes that are no UTF-8 become U+FFFD. */
#pragma once

#include "player/call.h"

#include <stdarg.h>
#include <stdio.h>

#define VR_CLI_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

/* For a terminal, on one line: control characters are spelt out, as \x1b. */
void vr_cli_put_plain(FILE *out, const char *text);
/* The same after formatting, followed by a line end. */
void vr_cli_print(FILE *out, const char *format, ...) VR_CLI_PRINTF(2, 3);
void vr_cli_vprint(FILE *out, const char *format, va_list arguments) VR_CLI_PRINTF(2, 0);
/* In double quotes, with backslash escapes. */
void vr_cli_put_quoted(FILE *out, const char *text);
/* For finished JSON on one line: escapes the characters that JSON allows in a string but a terminal obeys. */
void vr_cli_put_json_text(FILE *out, const char *json);
/* For inside double quotes. */
void vr_cli_put_dot(FILE *out, const char *text);
void vr_cli_put_xml(FILE *out, const char *text);

/* "error" and so on. */
const char *vr_cli_severity_name(vr_severity severity);
/* As `file:line:column: warning: message` and a line end. */
void vr_cli_put_diagnostic(FILE *out, const vr_diagnostic *diagnostic);
/* A vr_reporter that prints to standard error. */
void vr_cli_report(const vr_diagnostic *diagnostic, void *user);
/* For a scene that is opened twice, so that its warnings are printed once. */
void vr_cli_report_errors(const vr_diagnostic *diagnostic, void *user);

/* `vobroute: error: ...` on standard error. Returns VR_CLI_FAILED. */
vr_cli_exit vr_cli_fail(const char *format, ...) VR_CLI_PRINTF(1, 2);
/* The same, and where to find help. `command` may be NULL. Returns VR_CLI_WRONG_CALL. */
vr_cli_exit vr_cli_wrong_call(const vr_cli_command *command, const char *format, ...) VR_CLI_PRINTF(2, 3);
