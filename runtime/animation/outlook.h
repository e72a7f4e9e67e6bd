// Looks ahead in the base layer's clip to a marked time, for an owner that bends root motion to arrive
// somewhere.
#pragma once

#include <sinew/animation/animator.h>

// Marks the time when the playing clip is `time` seconds in. The mark goes when another clip or state starts.
bool sn_animator_mark(sn_animator *animator, double time, sn_error *error);
void sn_animator_unmark(sn_animator *animator);
bool sn_animator_is_marked(const sn_animator *animator);

// What is to come between the last step and the mark, in model space. Past the mark, it leads back to it.
typedef struct sn_outlook {
    sn_root_motion motion;
    float ground, height, turning; // the lengths of the way: metres, metres and radians
    float seconds;                 // at an animator's speed of 1
    bool has_arrived;
} sn_outlook;

// Each needs a mark.
sn_outlook sn_animator_outlook(const sn_animator *animator);
void sn_animator_evaluate_at_mark(const sn_animator *animator, sn_pose *pose); // the base layer alone

// The root motion that is left in a clip which plays forwards, once. It needs no mark.
sn_root_motion sn_animator_motion_to_end(const sn_animator *animator);

// Sets the fade at the end of the clip that was last played, which is otherwise the one that it began with.
void sn_animator_fade_at_end(sn_animator *animator, float seconds);

// Whether the playing clip's lift moves the body, and how many metres of it will be in the pose at the mark.
bool sn_animator_moves_lift(const sn_animator *animator);
float sn_animator_posed_lift_at_mark(const sn_animator *animator);

// Makes the playing clip's lift move the body. Returns the metres by which that lowers its pose.
float sn_animator_take_lift(sn_animator *animator);
