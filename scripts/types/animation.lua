---@meta

---What becomes of a part of root motion: `true` moves the character, `false` discards it, and `"pose"` leaves it in the pose.
---@alias sinew.RootUse boolean|"pose"

---@class (exact) sinew.RootMotion
---@field travel? sinew.RootUse Over the ground. Default true.
---@field turn? sinew.RootUse About Y. Default true.
---@field lift? sinew.RootUse Up and down. Default "pose". While it moves the character, gravity does not.

---@class sinew.Blend
---@field by string|string[] The parameter to blend by, or two for a 2D blend.
---@field smoothing? number Seconds that the blend takes to catch up with its parameters. Default 0.
---@field [integer] table A point: `{ value, clip }`, or `{ { x, y }, clip }` in 2D, which may add `mirror = true`. At most 64.

---@class (exact) sinew.StateRagdoll
---@field strength? number|table<1|string, number> 0 (limp) to 1 (follows the clip), or by subtree: `{ 1, head = 0.3 }`.
---@field root? string|string[] Only these joints and those below them. The capsule stays.
---@field gravity_delay? number Seconds without gravity at the start.

---@class (exact) sinew.GetUp
---@field face_up? string The clip for a body on its back.
---@field face_down? string The clip for a body on its front. Either stands in for the other.

---A state with nothing to play shows the rest pose or, in a layer, adds nothing.
---@class (exact) sinew.State
---@field clip? string What it plays.
---@field blend? sinew.Blend A blend space, in place of a clip. Its clips share one phase.
---@field loop? boolean By default it loops, unless it has an `at_end` exit.
---@field speed? number|string Default 1. It may be negative, or the name of a parameter.
---@field root_motion? boolean|sinew.RootMotion Overrides the character's setting.
---@field mirror? boolean Swaps left and right.
---@field ragdoll? sinew.StateRagdoll Hands the body to physics, over the state's clip if it has one. Leaving blends back.
---@field get_up? sinew.GetUp Takes the body back and plays once. A transition to it waits until there is room to stand.
---@field balance? sinew.BalanceOptions|boolean Overrides the character's setting. Not with `ragdoll`, nor in a layer.
---@field on_enter? fun(character: sinew.Character) Called with the other events, after the step.
---@field on_exit? fun(character: sinew.Character) Called just before the next state's `on_enter`.

---A function, or a comparison such as `{ "speed", ">", 3.5 }`, which runs in C: `<`, `<=`, `>`, `>=`, `==` or `~=`.
---@alias sinew.Condition (fun(character: sinew.Character): any)|(string|number|boolean)[]

---All of its conditions must hold. The first in the list that matches wins, at most one a tick.
---@class (exact) sinew.Transition
---@field from string|string[] A state, a list, or `"*"`: any but `to`. A state may name itself, to restart.
---@field except? string|string[] States that `"*"` leaves out.
---@field to string The state to enter.
---@field when? sinew.Condition|sinew.Condition[] A condition, or a list of them. A function may read the world and not change it.
---@field trigger? string A name given to `:trigger`. It is used up when the transition fires.
---@field at_end? boolean Only when the clip has finished, or has just looped.
---@field window? number[] `{ from, to }`: only between these seconds of the state.
---@field fade? number Seconds, 0.15 by default. A fade can be interrupted, from the pose on screen.
---@field mode? sinew.FadeMode Default "crossfade".

---`"inertial"` plays the new state at once, and lets the difference from the old pose, and its speed, die away.
---@alias sinew.FadeMode "crossfade"|"inertial"

---A machine on top of the base, which shares its parameters and triggers.
---@class sinew.LayerDefinition
---@field name? string For `:layer`. It may also come first, without a key.
---@field mask? string The joint whose subtree it moves. By default, all of them.
---@field additive? boolean Adds how its clips differ from their first pose; for a still clip, from the rest pose.
---@field weight? number From 0 to 1. Default 1.
---@field start? string The first state. Needed if there are several.
---@field states table<string, sinew.State> By name.
---@field transitions? sinew.Transition[] In the order in which they are tried.

---@class (exact) sinew.MachineDefinition
---@field params? table<string, number|boolean> The parameters, with their first values.
---@field start? string The first state. Needed if there are several.
---@field states table<string, sinew.State> By name.
---@field transitions? sinew.Transition[] In the order in which they are tried.
---@field layers? sinew.LayerDefinition[] From the lowest up. At most 15.

---A state machine. It names clips and joints, so it serves any model that has them.
---@class sinew.Machine
---@field kind "state_machine" Read-only.
---@field name string Read-only.

---Defines a state machine. Defining a name again updates the characters that use it, which keep their state, time
---and parameters; one whose state is gone goes to `start`.
---@param name string
---@param definition sinew.MachineDefinition
---@return sinew.Machine
function sinew.state_machine(name, definition) end

---@class (exact) sinew.PlayOptions
---@field fade? number Seconds, 0.15 by default. The first clip played has none.
---@field mode? sinew.FadeMode Default "crossfade".
---@field loop? boolean Default true.
---@field speed? number Default 1. A negative speed plays backwards.
---@field time? number Seconds into the clip to start at.
---@field root_motion? boolean|sinew.RootMotion Overrides the character's setting.
---@field mirror? boolean Swaps left and right.

---@class (exact) sinew.WarpOptions
---@field position sinew.Vec3Like Where to arrive, in the world.
---@field by number The time of the clip at which to arrive, in seconds.
---@field yaw? number The heading to arrive with. By default, the clip's own.
---@field joint? string What arrives there. By default, the feet.

---@class sinew.PlayingClip
---@field clip string Its name.
---@field time number Seconds into it.
---@field weight number Its share of the layer's pose.

---One character's place in a layer of its machine.
---@class sinew.Layer
---@field kind "layer" Read-only.
---@field name string Read-only.
---@field state string Read-only.
---@field state_time number Seconds since the state began. Read-only.
---@field weight number From 0 to 1. At 0 its clips send no events.
local Layer = {}

---The clips that make up its pose, newest first.
---@return sinew.PlayingClip[]
function Layer:playing() end

---`"local"`, the default, is the space of a joint's parent. `"model"` is the character's own, at scale 1.
---@alias sinew.PoseSpace "local"|"model"

---The pose between blending and IK. It can be used only inside its `"pose"` handler.
---@class sinew.Pose
---@field kind "pose" Read-only.
local Pose = {}

---Reads a joint.
---@param joint string
---@param space? sinew.PoseSpace
---@return sinew.Vec3 position
---@return sinew.Quat rotation
function Pose:get(joint, space) end

---Places a joint. Those below it follow.
---@param joint string
---@param position? sinew.Vec3Like nil leaves it as it is
---@param rotation? sinew.QuatLike nil leaves it as it is
---@param space? sinew.PoseSpace
function Pose:set(joint, position, rotation, space) end

---Turns a joint about its own axes or, in model space, about the character's.
---@param joint string
---@param rotation sinew.QuatLike
---@param space? sinew.PoseSpace
function Pose:rotate(joint, rotation, space) end

---How far a joint may turn from its rest rotation: `swing` alone, or `axis` and `hinge`.
---@class (exact) sinew.IkLimit
---@field swing? number Radians in any direction.
---@field axis? sinew.Vec3Like Of the hinge, in the joint's own space.
---@field hinge? number[] `{ low, high }`: radians about the axis.

---@alias sinew.IkType "two_bone"|"fabrik"|"ccd"|"look_at"

---Something for a goal to follow with no lag: `{ body, offset }` or `{ character, joint, offset }`. Joint and offset may be left out.
---@class sinew.IkLeader
---@field [1] sinew.Body|sinew.Character What to follow.
---@field joint? string Of the character. By default, its feet. It may also come second, without a key.
---@field offset? sinew.Vec3Like In the space of the body or joint. It may also come last, without a key.

---@class (exact) sinew.IkOptions
---@field type? sinew.IkType Default "two_bone".
---@field root? string The first joint that turns. By default two above the tip for two bones, and else the tip.
---@field tip? string The joint that reaches, or looks. A look-at may give `root` alone.
---@field target? sinew.Vec3Like|sinew.IkLeader A point in the world, or something to follow. By default, where the tip is.
---@field rotation? sinew.QuatLike Turns the tip too: in the world, or relative to what it follows. Not for a look-at.
---@field pole? sinew.Vec3Like In the world: the limb bends towards this point.
---@field weight? number From 0 to 1. Default 1.
---@field softness? number Two bones: the share of its length over which the limb eases into full stretch. Default 0.
---@field min_bend? number Two bones: radians at the middle joint, where 0, the default, is straight.
---@field max_bend? number Two bones: default pi.
---@field iterations? integer FABRIK and CCD: at most this many in each stage.
---@field forward? sinew.Vec3Like Look-at: in the tip's own space. By default, the axis that faces +Z at rest.
---@field max_angle? number Look-at: radians from where the animation looks.
---@field limits? table<string, sinew.IkLimit> FABRIK, CCD and look-at: by joint.
---@field name? string For messages.
---@field data? table For the game's own use.

---An IK goal. It is solved every tick until it, or its character, is destroyed.
---@class sinew.Goal: sinew.Object
---@field type sinew.IkType The solver.
---@field root? string The first joint that turns.
---@field tip string The joint that reaches, or looks.
---@field target sinew.Vec3|sinew.IkLeader Reads as a point in the world, also while it follows something.
---@field rotation? sinew.Quat Of the tip: in the world, or relative to what it follows.
---@field pole? sinew.Vec3 In the world: the limb bends towards this point.
---@field weight number From 0 to 1.
---@field softness number Two bones: the share of its length over which the limb eases into full stretch.
---@field min_bend number Two bones: radians at the middle joint, where 0 is straight.
---@field max_bend number Two bones: likewise.
---@field iterations integer FABRIK and CCD: at most this many in each stage.
---@field forward sinew.Vec3 Look-at: in the tip's own space; zero is the axis that faces +Z at rest.
---@field max_angle number Look-at: radians from where the animation looks.
---@field limits table<string, sinew.IkLimit> A copy. Assign a table to change them.
---@field miss number How far the last solve fell short: metres, or radians for a look-at. Read-only.

---@class sinew.Character
---@field params table<string, number|boolean> Its machine's parameters, to read and to set by name. The table itself is read-only.
---@field state? string Its machine's state or, without a machine, the clip being played. Read-only.
---@field state_time number Seconds of animation since the state began. Read-only.
---@field animation_speed number Multiplies the passing of time, fades included: 0 freezes it. Default 1.
---@field warping boolean Whether a `:warp` is under way. Read-only.
local Character = {}

---Sets a trigger. Unused, it expires once the machine has looked at it, or after `seconds`.
---@param name string
---@param seconds? number
function Character:trigger(name, seconds) end

---Fades to a clip. With a machine, the clip stands in for the state's own until it ends or a transition fires.
---@param clip string
---@param options? sinew.PlayOptions
function Character:play(clip, options) end

---Bends the playing clip's root motion to arrive somewhere. It ends on arrival, or when another clip or state starts.
---@param options sinew.WarpOptions
function Character:warp(options) end

---The clips that make up the base layer's pose, newest first.
---@return sinew.PlayingClip[]
function Character:playing() end

---A layer of its machine.
---@param name string
---@return sinew.Layer
function Character:layer(name) end

---Makes a chain of joints reach for, or look at, a point. Goals are solved in the order of their creation.
---@param options sinew.IkOptions
---@return sinew.Goal
function Character:ik(options) end
