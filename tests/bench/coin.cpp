/* coin FILE TICKS [--render]: plays a VRML97 file in Coin as `vobroute bench` does, and prints the same JSON.
 * It is C++ because Coin is. Frames need an X display. */
#include <Inventor/SoDB.h>
#include <Inventor/SoInput.h>
#include <Inventor/VRMLnodes/SoVRMLParent.h>
#include <Inventor/actions/SoGLRenderAction.h>
#include <Inventor/engines/SoNodeEngine.h>
#include <Inventor/fields/SoFields.h>
#include <Inventor/lists/SoFieldList.h>
#include <Inventor/nodes/SoDirectionalLight.h>
#include <Inventor/nodes/SoPerspectiveCamera.h>
#include <Inventor/nodes/SoSeparator.h>

#include <GL/glx.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <string>
#include <vector>

namespace
{

constexpr double epoch = 1102701600;
constexpr double ticks_a_second = 60;
constexpr short width = 640;
constexpr short height = 480;

double milliseconds(clockid_t clock)
{
    timespec time{};
    clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
}

/* Without the first tick, as in `vobroute bench`. */
double later_median(std::vector<double> times)
{
    std::sort(times.begin() + 1, times.end());
    return times[1 + (times.size() - 1) / 2];
}

double peak_megabytes()
{
    std::ifstream status("/proc/self/status");
    std::string word;
    while (status >> word && word != "VmHWM:") {
    }
    double kilobytes = 0;
    status >> kilobytes;
    return kilobytes / 1024;
}

void set_time(double seconds)
{
    static_cast<SoSFTime *>(SoDB::getGlobalField("realTime"))->setValue(SbTime(epoch + seconds));
}

/* Coin evaluates a field only when it is read, so a tick has to read every field in which routes end. */
void find_destinations(SoNode *node, std::vector<SoField *> &found)
{
    /* The nodes of a PROTO's body come in a group. */
    if (node->isOfType(SoGroup::getClassTypeId()) && !node->isOfType(SoVRMLParent::getClassTypeId()))
        for (int i = 0; i < static_cast<SoGroup *>(node)->getNumChildren(); i++)
            find_destinations(static_cast<SoGroup *>(node)->getChild(i), found);
    SoFieldList fields;
    node->getFields(fields);
    for (int i = 0; i < fields.getLength(); i++) {
        SoField *field = fields[i];
        if (field->isOfType(SoSFNode::getClassTypeId())) {
            if (SoNode *child = static_cast<SoSFNode *>(field)->getValue())
                find_destinations(child, found);
        } else if (field->isOfType(SoMFNode::getClassTypeId())) {
            const auto &children = *static_cast<SoMFNode *>(field);
            for (int k = 0; k < children.getNum(); k++)
                find_destinations(children[k], found);
        } else if (field->isConnected() && !node->isOfType(SoNodeEngine::getClassTypeId())) {
            found.push_back(field);
        }
    }
}

double sum_of(const SbVec3f &vector)
{
    return static_cast<double>(vector[0]) + vector[1] + vector[2];
}

/* For the types that the workloads route. A rotation counts as its angle. */
double sum_of(SoField *field)
{
    if (field->isOfType(SoSFFloat::getClassTypeId()))
        return static_cast<SoSFFloat *>(field)->getValue();
    if (field->isOfType(SoSFVec3f::getClassTypeId()))
        return sum_of(static_cast<SoSFVec3f *>(field)->getValue());
    if (field->isOfType(SoSFRotation::getClassTypeId())) {
        SbVec3f axis;
        float angle = 0;
        static_cast<SoSFRotation *>(field)->getValue(axis, angle);
        return angle;
    }
    double sum = 0;
    if (field->isOfType(SoMFVec3f::getClassTypeId())) {
        const auto &points = *static_cast<SoMFVec3f *>(field);
        for (int i = 0; i < points.getNum(); i++)
            sum += sum_of(points[i]);
    }
    return sum;
}

/* VRML97's default viewpoint and headlight. */
SoSeparator *with_default_view(SoNode *scene)
{
    auto *camera = new SoPerspectiveCamera;
    camera->position.setValue(0, 0, 10);
    camera->farDistance = 100;
    auto *root = new SoSeparator;
    root->addChild(camera);
    root->addChild(new SoDirectionalLight);
    root->addChild(scene);
    return root;
}

/* Coin's own offscreen renderer asks for an indirect context, which X servers refuse. */
bool make_context()
{
    const int wanted[] = {GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, GLX_RED_SIZE, 8, GLX_DEPTH_SIZE, 24,
                          GLX_DOUBLEBUFFER,  False,           None};
    const int size[] = {GLX_PBUFFER_WIDTH, width, GLX_PBUFFER_HEIGHT, height, None};
    Display *display = XOpenDisplay(nullptr);
    int count = 0;
    GLXFBConfig *configs =
        display ? glXChooseFBConfig(display, DefaultScreen(display), wanted, &count) : nullptr;
    if (count == 0)
        return false;
    GLXPbuffer buffer = glXCreatePbuffer(display, configs[0], size);
    return glXMakeContextCurrent(display, buffer, buffer,
                                 glXCreateNewContext(display, configs[0], GLX_RGBA_TYPE, nullptr, True));
}

void draw(SoGLRenderAction &renderer, SoNode *root, std::vector<unsigned char> &rgba)
{
    glEnable(GL_DEPTH_TEST);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    renderer.apply(root);
    rgba.resize(4 * width * height);
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, rgba.data());
}

} // namespace

int main(int argc, char **argv)
{
    const long ticks = argc > 2 ? std::strtol(argv[2], nullptr, 10) : 0;
    const bool with_frames = argc > 3 && std::string(argv[3]) == "--render";
    if (ticks < 1) {
        std::fputs("usage: coin FILE TICKS [--render]\n", stderr);
        return 2;
    }
    SoDB::init();
    SoDB::enableRealTimeSensor(FALSE);
    set_time(0);

    const double load_start = milliseconds(CLOCK_PROCESS_CPUTIME_ID);
    SoInput input;
    SoSeparator *scene = input.openFile(argv[1]) ? SoDB::readAll(&input) : nullptr;
    const double load_ms = milliseconds(CLOCK_PROCESS_CPUTIME_ID) - load_start;
    if (!scene)
        return 1;
    SoSeparator *root = with_default_view(scene);
    root->ref();
    std::vector<SoField *> destinations;
    find_destinations(scene, destinations);
    std::sort(destinations.begin(), destinations.end());
    destinations.erase(std::unique(destinations.begin(), destinations.end()), destinations.end());

    if (with_frames && !make_context()) {
        std::fputs("coin: there is no X display with OpenGL; try xvfb-run\n", stderr);
        return 1;
    }
    SoGLRenderAction renderer(SbViewportRegion(width, height));
    std::vector<double> tick_ms;
    std::vector<double> frame_ms;
    std::vector<unsigned char> rgba;
    for (long tick = 0; tick <= ticks; tick++) {
        const double wall = milliseconds(CLOCK_MONOTONIC);
        const double start = milliseconds(CLOCK_PROCESS_CPUTIME_ID);
        set_time(static_cast<double>(tick) / ticks_a_second);
        for (const SoField *field : destinations)
            field->evaluate();
        tick_ms.push_back(milliseconds(CLOCK_PROCESS_CPUTIME_ID) - start);
        if (with_frames)
            draw(renderer, root, rgba);
        frame_ms.push_back(milliseconds(CLOCK_MONOTONIC) - wall);
    }

    double checksum = 0;
    for (SoField *field : destinations)
        checksum += sum_of(field);
    std::printf(R"({"load_ms":%g,"tick_us":%g,"peak_mb":%g,)", load_ms, 1e3 * later_median(tick_ms),
                peak_megabytes());
    if (with_frames) {
        int lit_pixels = 0;
        for (size_t i = 0; i < rgba.size(); i += 4)
            lit_pixels += rgba[i] != 0;
        std::printf(R"("frame_ms":%g,"lit_pixels":%d,)", later_median(frame_ms), lit_pixels);
    }
    std::printf("\"checksum\":\"%g\"}\n", checksum);
    return 0;
}
