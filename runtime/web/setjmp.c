/* The functions that Clang's code for setjmp and longjmp calls. A function that calls setjmp keeps a table of
 * the buffers that it has set, which ends in an id of 0. A longjmp is an exception that each such function
 * catches, and throws on unless the buffer is in its table. */
#include <stdint.h>
#include <stdlib.h>

typedef struct jump_target {
    uintptr_t id;
    uint32_t label;
} jump_target;

/* Clang chose the names. */
jump_target *saveSetjmp(uintptr_t *buffer, uint32_t label, jump_target *table, uint32_t room);
uint32_t testSetjmp(uintptr_t id, const jump_target *table, uint32_t room);
uint32_t getTempRet0(void);
void setTempRet0(uint32_t value);
void __wasm_longjmp(void *buffer, int value);

static uint32_t second_result;

uint32_t getTempRet0(void)
{
    return second_result;
}

void setTempRet0(uint32_t value)
{
    second_result = value;
}

/* Returns the table, and its room as the second result. A buffer that is set again keeps its row, or a loop
 * around a setjmp would make the table grow without end. */
jump_target *saveSetjmp(uintptr_t *buffer, uint32_t label, jump_target *table, uint32_t room)
{
    uint32_t row = 0;
    *buffer = (uintptr_t)buffer;
    while (table[row].id != 0 && table[row].id != *buffer)
        row++;
    if (table[row].id == 0 && row == room) {
        room *= 2;
        table = realloc(table, (room + 1) * sizeof *table);
        if (!table)
            __builtin_trap();
    }
    if (table[row].id == 0)
        table[row + 1].id = 0;
    table[row] = (jump_target){*buffer, label};
    second_result = room;
    return table;
}

uint32_t testSetjmp(uintptr_t id, const jump_target *table, uint32_t room)
{
    for (uint32_t row = 0; row < room && table[row].id != 0; row++)
        if (table[row].id == id)
            return table[row].label;
    return 0;
}

void __wasm_longjmp(void *buffer, int value)
{
    enum { LONGJMP_TAG = 1 };
    static struct {
        void *buffer;
        int value;
    } jump;
    jump.buffer = buffer;
    jump.value = value;
    __builtin_wasm_throw(LONGJMP_TAG, &jump);
}
