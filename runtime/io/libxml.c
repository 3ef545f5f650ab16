#include "io/libxml.h"

#include <libxml/parser.h>
#include <pthread.h>

vr_libxml_handler vr_libxml_begin(vr_libxml_handler handler)
{
    /* Two threads must not start libxml2 at once. */
    static pthread_once_t started = PTHREAD_ONCE_INIT;
    pthread_once(&started, xmlInitParser);
    vr_libxml_handler outer = {xmlStructuredError, xmlStructuredErrorContext};
    xmlSetStructuredErrorFunc(handler.context, handler.report);
    return outer;
}

void vr_libxml_end(vr_libxml_handler outer)
{
    xmlSetStructuredErrorFunc(outer.context, outer.report);
}
