#include "figure/text/rich_text.h"

#include <string.h>
#include <unistr.h>

enum { TAB_WIDTH = 4 };

static void add_styled_bytes(vr_rich_text *rich, const char *bytes, size_t length, vr_letter_style style)
{
    rich->failed = rich->failed || !VR_RESERVE(rich->styles, rich->styles.count + length);
    if (!rich->failed)
        vr_buffer_add_bytes(&rich->text, bytes, length);
    rich->failed |= rich->text.failed;
    while (rich->styles.count < rich->text.length)
        rich->styles.items[rich->styles.count++] = style;
}

void vr_rich_text_begin_block(vr_rich_text *rich, float indent, float space)
{
    vr_rich_text_end_block(rich);
    uint32_t start = (uint32_t)rich->text.length;
    rich->failed = rich->failed ||
                   !VR_PUSH(rich->blocks,
                            (vr_text_block){start, start, start, indent, rich->blocks.count > 0 ? space : 0});
    rich->is_in_block = !rich->failed;
}

void vr_rich_text_end_block(vr_rich_text *rich)
{
    if (!rich->is_in_block)
        return;
    VR_LAST(rich->blocks).end = (uint32_t)rich->text.length;
    add_styled_bytes(rich, "\n", 1, (vr_letter_style){0});
    rich->is_in_block = false;
}

void vr_rich_text_add(vr_rich_text *rich, const char *text, size_t length, vr_letter_style style)
{
    size_t column = 0;
    for (size_t at = 0; at < length && rich->is_in_block; column++) {
        ucs4_t code;
        uint8_t utf8[8];
        at += (size_t)u8_mbtouc(&code, (const uint8_t *)text + at, length - at);
        for (; code == '\t' && column % TAB_WIDTH < TAB_WIDTH - 1; column++)
            add_styled_bytes(rich, " ", 1, style);
        add_styled_bytes(rich, (const char *)utf8,
                         (size_t)u8_uctomb(utf8, code < ' ' ? ' ' : code, sizeof utf8), style);
    }
}

void vr_rich_text_add_lines(vr_rich_text *rich, const char *text, size_t length, vr_text_block model,
                            vr_letter_style style)
{
    for (size_t at = 0; at < length;) {
        size_t end = at;
        while (end < length && text[end] != '\n' && text[end] != '\r')
            end++;
        vr_rich_text_begin_block(rich, model.indent, at == 0 ? model.space : 0);
        vr_rich_text_add(rich, text + at, end - at, style);
        at = end + (end + 1 < length && text[end] == '\r' && text[end + 1] == '\n' ? 2 : 1);
    }
    vr_rich_text_end_block(rich);
}

void vr_rich_text_free(vr_rich_text *rich)
{
    vr_buffer_free(&rich->text);
    vr_buffer_free(&rich->strings);
    VR_FREE(rich->styles);
    VR_FREE(rich->blocks);
    VR_FREE(rich->formulas);
}

vr_formula vr_rich_text_formula(const vr_rich_text *rich, uint32_t index)
{
    const char *tex = vr_buffer_chars(&rich->strings) + rich->formulas.items[index].tex;
    return (vr_formula){tex, strlen(tex), rich->formulas.items[index].is_inline};
}

void vr_transfer_rich_text(vr_pack_record *record, vr_rich_text *rich)
{
    vr_transfer_buffer(record, &rich->text);
    vr_transfer_buffer(record, &rich->strings);
    VR_TRANSFER_LENGTH(record, rich->styles);
    for (size_t i = 0; i < rich->styles.count; i++) {
        vr_letter_style *style = &rich->styles.items[i];
        vr_transfer(record, style, offsetof(vr_letter_style, token) + sizeof style->token);
        VR_TRANSFER(record, style->key);
        VR_TRANSFER(record, style->formula);
    }
    VR_TRANSFER_LENGTH(record, rich->blocks);
    vr_transfer(record, rich->blocks.items, rich->blocks.count * sizeof *rich->blocks.items);
    VR_TRANSFER_LENGTH(record, rich->formulas);
    for (size_t i = 0; i < rich->formulas.count; i++) {
        VR_TRANSFER(record, rich->formulas.items[i].tex);
        VR_TRANSFER(record, rich->formulas.items[i].is_inline);
        VR_TRANSFER(record, rich->formulas.items[i].box);
    }
}
