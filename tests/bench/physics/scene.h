/* A benchmark scene, and its loader (C and C++). dump.lua documents the file format. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DT (1.0f / 60.0f)
#define GRAVITY (-9.81f)

/* Every wheel's suspension and motor. */
#define WHEEL_HERTZ 5.0f
#define WHEEL_DAMPING 0.7f
#define WHEEL_TRAVEL 0.25f
#define WHEEL_TORQUE 600.0f

/* Every character controller. */
#define WALKER_RADIUS 0.3f
#define WALKER_HEIGHT 1.8f
#define WALKER_STEP 0.35f

typedef struct {
    float x, y, z;
} V3;
typedef struct {
    V3 v;
    float w;
} Q4;
typedef struct {
    V3 p;
    Q4 q;
} Frame;
enum { SPHERE, BOX, CAPSULE, HULL, MESH, CYLINDER, BOXES };
enum { BALL, CONE, HINGE, WHEEL };
enum { RAYS, CASTS, OVERLAPS };

typedef struct {
    int type, point_count, triangle_count;
    float radius;
    V3 half;    /* a capsule or cylinder uses half.y */
    V3 *points; /* for each of a compound's boxes, its half extents and then its centre */
    int *indices;
} SceneShape;
typedef struct {
    V3 p;
    Q4 q;
    V3 v;
} State;
typedef struct {
    int dynamic, upright, shape, ccd, group;
    State start;
    V3 spin; /* if this is not zero, the body is kinematic */
    float density, friction, restitution;
} SceneBody;
/* in_a and in_b are the joint frame in each body's space; the joint axis is their Z.
 * A wheel, which is b, slides along Y of a. */
typedef struct {
    int type, a, b;
    Frame in_a, in_b;
    float swing, lower, upper, speed;
} SceneJoint;
typedef struct {
    int body;    /* or -1 for a character controller */
    V3 feet;     /* of a controller */
    V3 velocity; /* at the start */
    float turn;  /* rad/s about Y */
} SceneWalker;
typedef struct {
    int step, first, count; /* before this step, these bodies go back to their start */
} SceneReturn;
typedef struct {
    V3 origin, delta;
    int shape; /* this and the rotation are not for rays */
    Q4 q;
} SceneQuery;
typedef struct {
    char name[32];
    int steps, warmup, sleep, query_type;
    int shape_count, body_count, joint_count, walker_count, return_count, query_count;
    float floor;
    SceneShape *shapes;
    SceneBody *bodies;
    SceneJoint *joints;
    SceneWalker *walkers;
    SceneReturn *returns;
    SceneQuery *queries;
} Scene;

static void require(int ok, const char *what)
{
    if (!ok) {
        fprintf(stderr, "error: %s\n", what);
        exit(1);
    }
}

static V3 v3(float x, float y, float z)
{
    V3 v = {x, y, z};
    return v;
}
static V3 v3_add(V3 a, V3 b, float k)
{
    return v3(a.x + k * b.x, a.y + k * b.y, a.z + k * b.z);
}
static V3 v3_cross(V3 a, V3 b)
{
    return v3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
static float v3_dot(V3 a, V3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static float v3_length(V3 a)
{
    return sqrtf(v3_dot(a, a));
}
static V3 q4_rotate(Q4 q, V3 v)
{
    return v3_add(v, v3_cross(q.v, v3_add(v3_cross(q.v, v), v, q.w)), 2);
}
static Q4 q4_inverse(Q4 q)
{
    Q4 r = {{-q.v.x, -q.v.y, -q.v.z}, q.w};
    return r;
}
static Q4 q4_mul(Q4 a, Q4 b)
{
    Q4 r = {v3_add(v3_add(v3_cross(a.v, b.v), b.v, a.w), a.v, b.w), a.w * b.w - v3_dot(a.v, b.v)};
    return r;
}
static Q4 q4_from_z_to(V3 axis)
{
    Q4 flip = {{1, 0, 0}, 0};
    if (axis.z < 0)
        return q4_mul(q4_from_z_to(v3(-axis.x, -axis.y, -axis.z)), flip);
    float k = 1 / sqrtf(2 + 2 * axis.z);
    Q4 q = {{-axis.y * k, axis.x * k, 0}, (1 + axis.z) * k};
    return q;
}
static Frame local_frame(State body, V3 anchor, V3 axis)
{
    Q4 back = q4_inverse(body.q);
    Frame f = {q4_rotate(back, v3_add(anchor, body.p, -1)), q4_mul(back, q4_from_z_to(axis))};
    return f;
}

/* ---- Loading ---- */

#define ALLOCATE(type, count) ((type *)allocate(count, sizeof(type)))
static void *allocate(int count, size_t size)
{
    void *p = count >= 0 ? calloc((size_t)count + 1, size) : NULL;
    require(p != NULL, "bad count in scene");
    return p;
}
static float read_float(FILE *f)
{
    float x;
    require(fscanf(f, "%f", &x) == 1, "number expected");
    return x;
}
static int read_int(FILE *f)
{
    int x;
    require(fscanf(f, "%d", &x) == 1, "integer expected");
    return x;
}
static int read_index(FILE *f, int count)
{
    int i = read_int(f);
    require(i >= 0 && i < count, "bad index");
    return i;
}
static V3 read_v3(FILE *f)
{
    float x = read_float(f), y = read_float(f);
    return v3(x, y, read_float(f));
}
/* Reads a word and returns its place in choices, a list of words each followed by a space. */
static int read_word(FILE *f, const char *choices)
{
    char word[32];
    require(fscanf(f, "%31s", word) == 1, "scene ends early");
    size_t n = strlen(word);
    int i = 0;
    for (; strncmp(choices, word, n) != 0 || choices[n] != ' '; i++) {
        choices = strchr(choices, ' ') + 1;
        require(*choices, "unexpected word in scene");
    }
    return i;
}

static void read_shape(FILE *f, SceneShape *h)
{
    read_word(f, "shape ");
    h->type = read_word(f, "sphere box capsule hull mesh cylinder boxes ");
    if (h->type == SPHERE || h->type == CAPSULE || h->type == CYLINDER)
        h->radius = read_float(f);
    if (h->type == CAPSULE || h->type == CYLINDER)
        h->half.y = read_float(f);
    if (h->type == BOX)
        h->half = read_v3(f);
    if (h->type == HULL || h->type == MESH || h->type == BOXES)
        h->point_count = read_int(f);
    if (h->type == MESH)
        h->triangle_count = read_int(f);
    h->points = ALLOCATE(V3, h->point_count);
    h->indices = (int *)allocate(h->triangle_count, 3 * sizeof(int));
    for (int i = 0; i < h->point_count; i++) {
        read_word(f, "p ");
        h->points[i] = read_v3(f);
    }
    for (int i = 0; i < 3 * h->triangle_count; i++) {
        if (i % 3 == 0)
            read_word(f, "t ");
        h->indices[i] = read_index(f, h->point_count);
    }
}

static void read_script(FILE *f, Scene *s)
{
    s->walkers = ALLOCATE(SceneWalker, s->walker_count);
    s->returns = ALLOCATE(SceneReturn, s->return_count);
    s->queries = ALLOCATE(SceneQuery, s->query_count);
    for (SceneWalker *w = s->walkers; w < s->walkers + s->walker_count; w++) {
        w->body = read_word(f, "walker controller ") == 0 ? read_index(f, s->body_count) : -1;
        if (w->body < 0)
            w->feet = read_v3(f);
        w->velocity = read_v3(f), w->turn = read_float(f);
    }
    for (SceneReturn *r = s->returns; r < s->returns + s->return_count; r++) {
        read_word(f, "return ");
        r->step = read_int(f), r->first = read_index(f, s->body_count);
        r->count = read_index(f, s->body_count - r->first + 1);
    }
    for (SceneQuery *q = s->queries; q < s->queries + s->query_count; q++) {
        s->query_type = read_word(f, "ray cast overlap ");
        q->origin = read_v3(f);
        if (s->query_type != OVERLAPS)
            q->delta = read_v3(f);
        if (s->query_type != RAYS)
            q->shape = read_index(f, s->shape_count), q->q.v = read_v3(f), q->q.w = read_float(f);
    }
}

static void read_scene(FILE *f, Scene *s)
{
    require(fscanf(f, "scene %31s %d %d %d %f %d %d %d %d %d %d", s->name, &s->steps, &s->warmup, &s->sleep,
                   &s->floor, &s->shape_count, &s->body_count, &s->joint_count, &s->walker_count,
                   &s->return_count, &s->query_count) == 11 &&
                s->body_count > 0 && s->warmup >= 0 && s->warmup <= s->steps,
            "bad scene header");
    s->shapes = ALLOCATE(SceneShape, s->shape_count);
    s->bodies = ALLOCATE(SceneBody, s->body_count);
    s->joints = ALLOCATE(SceneJoint, s->joint_count);
    for (int i = 0; i < s->shape_count; i++)
        read_shape(f, &s->shapes[i]);
    for (SceneBody *b = s->bodies; b < s->bodies + s->body_count; b++) {
        read_word(f, "body ");
        int type = read_word(f, "static dynamic turning upright ");
        b->upright = type == 3;
        b->dynamic = type == 1 || b->upright;
        b->shape = read_index(f, s->shape_count);
        b->start.p = read_v3(f), b->start.q.v = read_v3(f), b->start.q.w = read_float(f),
        b->start.v = read_v3(f);
        if (type == 2)
            b->spin = read_v3(f);
        b->density = read_float(f), b->friction = read_float(f), b->restitution = read_float(f);
        b->ccd = read_int(f), b->group = read_int(f);
    }
    for (SceneJoint *j = s->joints; j < s->joints + s->joint_count; j++) {
        read_word(f, "joint ");
        j->type = read_word(f, "ball cone hinge wheel ");
        j->a = read_index(f, s->body_count), j->b = read_index(f, s->body_count);
        V3 anchor = read_v3(f), axis = read_v3(f);
        j->in_a = local_frame(s->bodies[j->a].start, anchor, axis);
        j->in_b = local_frame(s->bodies[j->b].start, anchor, axis);
        j->swing = read_float(f), j->lower = read_float(f), j->upper = read_float(f);
        j->speed = read_float(f);
    }
    read_script(f, s);
}
