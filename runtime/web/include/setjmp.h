/* wasi-libc has none. Clang turns these calls into WebAssembly exceptions, with the help of web/setjmp.c. */
#pragma once

#include <stdint.h>

typedef uintptr_t jmp_buf[1];

__attribute__((returns_twice)) int setjmp(jmp_buf buffer);
_Noreturn void longjmp(jmp_buf buffer, int value);
