#include "draw/gl/headless.h"

#include "draw/gl/driver.h"

#include <dlfcn.h>
#include <epoxy/egl.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DEVICES = 16 };

/* What a thread has current. */
typedef struct binding {
    EGLDisplay display;
    EGLSurface draw, read;
    EGLContext context;
} binding;

/* A display is never terminated: EGL has one for each device, which the whole process shares. */
struct vr_headless {
    vr_gl_api api;
    EGLDisplay display;
    EGLContext context;
    binding outer;
    bool was_refused; /* EGL gives no context to a thread that has one from GLX */
};

static bool loads(const char *library)
{
    void *handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
    return handle && dlclose(handle) == 0;
}

bool vr_gl_is_installed(void)
{
    return loads("libGL.so.1") || loads("libOpenGL.so.0");
}

static bool has_extension(const char *extensions, const char *name)
{
    return extensions && epoxy_extension_in_string(extensions, name);
}

static bool open_on(vr_headless *headless, EGLDisplay display)
{
    /* clang-format off */
    EGLint renderable = headless->api == VR_OPENGL_ES_3_0 ? EGL_OPENGL_ES3_BIT : EGL_OPENGL_BIT;
    const EGLint wanted[] = {EGL_SURFACE_TYPE, 0, EGL_RENDERABLE_TYPE, renderable, EGL_NONE};
    static const EGLint versions[][7] = {
        [VR_OPENGL_3_3] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3,
                           EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE},
        [VR_OPENGL_ES_3_0] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE}};
    /* clang-format on */
    EGLConfig config;
    EGLint count = 0;
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL) ||
        !eglChooseConfig(display, wanted, &config, 1, &count) || count == 0)
        return false;

    EGLenum outer_api = eglQueryAPI();
    headless->display = display;
    headless->context = eglBindAPI(headless->api == VR_OPENGL_ES_3_0 ? EGL_OPENGL_ES_API : EGL_OPENGL_API)
                            ? eglCreateContext(display, config, EGL_NO_CONTEXT, versions[headless->api])
                            : EGL_NO_CONTEXT;
    eglBindAPI(outer_api);
    if (headless->context == EGL_NO_CONTEXT)
        return false;
    if (vr_headless_use(headless))
        return true;
    headless->was_refused |= eglGetError() == EGL_BAD_ACCESS;
    eglDestroyContext(display, headless->context);
    return false;
}

/* Mesa's surfaceless platform finds Mesa's cards by itself, but would choose software over other makers'. */
static bool open_on_other_makers_card(vr_headless *headless)
{
    EGLDeviceEXT devices[MOST_DEVICES];
    EGLint count = 0;
    if (!eglQueryDevicesEXT(MOST_DEVICES, devices, &count))
        return false;
    for (EGLint i = 0; i < count; i++) {
        if (has_extension(eglQueryDeviceStringEXT(devices[i], EGL_EXTENSIONS), "EGL_NV_device_cuda") &&
            open_on(headless, eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL)))
            return true;
    }
    return false;
}

/* Mesa heeds this by itself. */
static bool wants_software(void)
{
    const char *wish = getenv("LIBGL_ALWAYS_SOFTWARE");
    return wish && (strcmp(wish, "1") == 0 || strcmp(wish, "true") == 0);
}

static bool open_anywhere(vr_headless *headless)
{
    const char *extensions = eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
    if (!has_extension(extensions, "EGL_EXT_platform_base"))
        return false;
    if (!wants_software() && has_extension(extensions, "EGL_EXT_device_base") &&
        has_extension(extensions, "EGL_EXT_platform_device") && open_on_other_makers_card(headless))
        return true;
    return has_extension(extensions, "EGL_MESA_platform_surfaceless") &&
           open_on(headless, eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL));
}

vr_headless *vr_headless_create(vr_gl_api api, const char **why)
{
    vr_headless *headless = calloc(1, sizeof *headless);
    if (!headless) {
        *why = "out of memory";
        return NULL;
    }
    headless->api = api;
    if (vr_gl_is_installed() && epoxy_has_egl() && open_anywhere(headless))
        return headless;
    if (headless->was_refused)
        *why = "this thread has a GLX context current; release it first, or draw in it with no vr_offscreen";
    else
        *why = "no OpenGL 3.3 is to be had without a display; install Mesa (on Debian: apt-get install "
               "libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri)";
    free(headless);
    return NULL;
}

void vr_headless_free(vr_headless *headless)
{
    if (!headless)
        return;
    vr_headless_leave(headless);
    eglDestroyContext(headless->display, headless->context);
    free(headless);
}

/* OpenGL and OpenGL ES share one current context, so the API that is bound makes no difference here. */
bool vr_headless_use(vr_headless *headless)
{
    binding outer = {eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW), eglGetCurrentSurface(EGL_READ),
                     eglGetCurrentContext()};
    if (outer.context == headless->context)
        return true;
    if (!eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, headless->context))
        return false;
    headless->outer = outer;
    return true;
}

void vr_headless_leave(vr_headless *headless)
{
    if (eglGetCurrentContext() != headless->context)
        return;
    binding outer = headless->outer;
    if (outer.context == EGL_NO_CONTEXT ||
        !eglMakeCurrent(outer.display, outer.draw, outer.read, outer.context))
        eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
}
