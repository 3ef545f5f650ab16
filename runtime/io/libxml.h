/* Starts libxml2, and keeps it from printing the errors that bypass its parser. */
#pragma once

#include <libxml/xmlerror.h>

/* It is the thread's own. */
typedef struct vr_libxml_handler {
    xmlStructuredErrorFunc report;
    void *context;
} vr_libxml_handler;

/* Returns the handler before, for vr_libxml_end. */
vr_libxml_handler vr_libxml_begin(vr_libxml_handler handler);
void vr_libxml_end(vr_libxml_handler outer);
