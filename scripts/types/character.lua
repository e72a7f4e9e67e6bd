---@meta

---@class (exact) sinew.ControllerOptions
---@field radius? number Metres. By default a sixth of a humanoid's height.
---@field height? number Metres from tip to tip. By default the model's.
---@field step_height? number The highest ledge that it walks onto. By default 0.35 m for a height of 1.8 m.
---@field max_slope? number The steepest ground that it stands on, in radians. 50 degrees by default.
---@field push_force? number The most newtons that it leans on a body with. By default 12 for each kilogram.

---@class (exact) sinew.FeetOptions
---@field lock? boolean Holds a foot still while it bears weight. True by default.
---@field match_speed? boolean Plays walking clips at the rate that suits the real speed. True by default.
---@field legs? string[][] Up to eight `{ thigh, shin, foot }`. By default they are found in the skeleton.

---@class (exact) sinew.BalanceOptions
---@field assist? number The most outside help, as a share of its weight. 0.2 by default, and 0 is none.
---@field brace? boolean Whether it breaks a fall with its arms. True by default; otherwise it goes limp.

---@alias sinew.Stance "steady"|"staggering"|"falling"|"down"|"rising"

---Lengths are those of the model at scale 1, and angles are measured from the rest pose.
---@class (exact) sinew.LimbOptions
---@field radius? number Of its capsule.
---@field length? number Of its capsule, from tip to tip.
---@field mass? number Kilograms. The other limbs share the rest of the character's mass.
---@field swing? number How far its bone may lean, in radians.
---@field twist? number[] `{ low, high }`: how far it may turn about its bone.
---@field hinge? number[] `{ low, high }`: makes its joint a hinge with these limits.
---@field axis? sinew.Vec3Like Of the hinge, in model space at rest.

---@class (exact) sinew.CharacterOptions
---@field model sinew.Model A model with joints.
---@field machine? sinew.Machine Without one, use `:play`.
---@field position? sinew.Vec3Like Of the feet. A character that is inside something is pushed out.
---@field yaw? number Radians about +Y. At 0 it faces +Z.
---@field rotation? sinew.QuatLike In place of `yaw`. The capsule stays upright whatever it is.
---@field scale? number 1 by default.
---@field mass? number Kilograms, 70 by default.
---@field controller? sinew.ControllerOptions|boolean False: no capsule and no gravity.
---@field crouch? number|false Lowers the capsule to this height, and keeps its radius and feet.
---@field gravity_scale? number Multiplies the gravity on its capsule, 1 by default.
---@field root_motion? boolean|sinew.RootMotion Whether the travel and turning of its clips move it.
---@field feet? sinew.FeetOptions|boolean Plants and locks the feet on the ground.
---@field balance? sinew.BalanceOptions|boolean Blows, pulls and bad footing act on its whole body, and it tries to keep its feet.
---@field springs? boolean Whether the spring bones that come with a VRM model swing. True by default.
---@field hitboxes? boolean Queries hit its limbs, and not its capsule.
---@field rig? table<string, sinew.LimbOptions|boolean> Changes the ragdoll, by joint: true adds a limb, false removes one.
---@field category? string As for a body.
---@field ignores? string[] The categories that it passes through.
---@field group? any It never collides with what has the same group.
---@field color? sinew.Color Tints the model.
---@field material? sinew.Materials In place of its model's own.
---@field visible? boolean True by default.
---@field name? string For messages, and to update it in place when its file is saved.
---@field data? table For the game's own use.

---@class (exact) sinew.RagdollOptions
---@field strength? number|table<1|string, number> 0 (limp) to 1 (follows the clip), or by subtree: `{ 1, head = 0.3 }`.
---@field root? string|string[] Only these joints and those below them. The capsule stays.
---@field fade? number Seconds to reach `strength` from the present one, if it is a ragdoll already.
---@field gravity_delay? number Seconds without gravity at the start.

---@class (exact) sinew.RecoverOptions
---@field clip? string Played once, lined up with the body. Without one it blends to what is playing.
---@field fade? number Seconds, 0.4 by default.

---@class (exact) sinew.SpringOptions
---@field root string This joint and all below it swing.
---@field hertz? number Of the pull towards the pose, 2.5 by default. 0 hangs free.
---@field damping? number A ratio, 0.4 by default. 1 does not overshoot.
---@field drag? number The air's hold, per second, which makes a cape trail. 0 by default.
---@field gravity? number|sinew.Vec3Like A multiple of the world's gravity, or an acceleration. 0 by default.
---@field radius? number Metres that the bones keep from the body, 0.02 by default.
---@field collide? boolean Keeps the bones out of the body. True by default.
---@field max_angle? number Radians that each bone may turn from the pose, at its own joint. By default, any.
---@field max_distance? number Metres from the camera beyond which it rests, 40 by default.
---@field name? string For messages.
---@field data? table For the game's own use.

---Bones that swing after the pose. It ends with its character.
---@class sinew.Spring: sinew.Object
---@field root string The first joint that swings. Read-only.
---@field hertz number Of the pull towards the pose.
---@field damping number A ratio: 1 does not overshoot.
---@field drag number The air's hold, per second.
---@field gravity number|sinew.Vec3 A multiple of the world's gravity, or an acceleration.
---@field radius number Metres that the bones keep from the body.
---@field collide boolean Whether the bones are kept out of the body.
---@field max_angle number Radians that each bone may turn from the pose.
---@field max_distance number Metres from the camera beyond which it rests.

---@class (exact) sinew.GrabOptions
---@field point? sinew.Vec3Like Where it takes hold, in the world. By default the nearest point of the target.
---@field break_force? number Newtons above which it lets go, with a "break" event. By default it never does.
---@field name? string For messages.
---@field data? table For the game's own use.

---A joint's hold on something, which pulls on both sides. It ends with either of them.
---@class sinew.Grip: sinew.Object
---@field joint string What holds. Read-only.
---@field target? sinew.Body|sinew.Character What is held; nil for a point of the world. Read-only.
---@field point sinew.Vec3 Where the held point is now, in the world. Setting it moves the hold there.
---@field break_force? number Newtons above which it lets go.
---@field force sinew.Vec3 Newtons on the character that holds, in the last tick. Read-only.
local Grip = {}

---Calls `handler` when the grip has broken, and is no longer alive.
---@param event "break"
---@param handler fun(self: sinew.Grip)
---@return sinew.Subscription
function Grip:on(event, handler) end

---@class (exact) sinew.AttachOptions
---@field position? sinew.Vec3Like In the joint's space.
---@field rotation? sinew.QuatLike In the joint's space.

---A hold on a body or model. `:destroy()` lets go, at the joint's speed.
---@class sinew.Attachment: sinew.Object
---@field object sinew.Body|sinew.Model|sinew.Light|sinew.Particles What is held. Read-only.
---@field joint string What holds it. Read-only.
---@field position sinew.Vec3 In the joint's space.
---@field rotation sinew.Quat In the joint's space.

---@class sinew.CharacterContact: sinew.Contact
---@field limb? sinew.Body The limb that touched, unless it was the capsule.

---An animated model that walks through the world, falls and gets up. Its options are its properties too.
---@class sinew.Character: sinew.Object
---@field model sinew.Model Setting it keeps the state, and follows joints by name.
---@field machine? sinew.Machine Its state machine.
---@field position sinew.Vec3 Of the feet; for a ragdoll, under the hips. Setting it teleports.
---@field rotation sinew.Quat The way that it faces.
---@field yaw number Radians about +Y, from -pi to pi.
---@field scale number Of the model.
---@field mass number Kilograms.
---@field controller sinew.ControllerOptions|false A copy, with every size filled in. Assign a table to change it.
---@field root_motion boolean|sinew.RootMotion Whether the travel and turning of its clips move it.
---@field feet sinew.FeetOptions|boolean Whether its feet are planted.
---@field balance sinew.BalanceOptions|boolean Whether it balances, in states that do not say.
---@field springs boolean Whether the spring bones that come with its model swing.
---@field hitboxes boolean Whether queries hit its limbs, and not its capsule.
---@field rig table<string, sinew.LimbOptions|boolean> A copy of the changes to its ragdoll.
---@field category string As for a body.
---@field ignores string[] The categories that it passes through.
---@field group any It never collides with what has the same group.
---@field color? sinew.Color Tints the model.
---@field material sinew.Materials? In place of its model's own.
---@field visible boolean Whether it is drawn.
---@field velocity sinew.Vec3 In the world, with that of its ground. Setting it replaces its momentum.
---@field walk_velocity sinew.Vec3 What collision left of its own walking in the last tick. Read-only.
---@field vertical_speed number The Y of its velocity. Setting it leaves the rest alone.
---@field crouch? number|false The height to lower its capsule to. With nil it rises as soon as there is room.
---@field crouched boolean Whether its capsule is lower than it stands. Read-only.
---@field gravity_scale number Multiplies the gravity on its capsule.
---@field grounded boolean Whether it stands or lies on something. Read-only.
---@field ground? sinew.Body|sinew.Character What it stands on. Read-only.
---@field ground_normal? sinew.Vec3 Of what it stands on. Read-only.
---@field smooth_position sinew.Vec3 Its position, gliding over stairs: for a camera. Read-only.
---@field height number Metres from feet to crown when it stands. Read-only.
---@field stance sinew.Stance How it is on its feet. Read-only.
---@field center_of_mass sinew.Vec3 In the world. Read-only.
---@field is_ragdoll boolean Whether physics moves any of its limbs, other than in a stagger. Read-only.
---@field settled boolean Whether it is a ragdoll that has come to rest. Read-only.
---@field face_up boolean Whether a ragdoll lies on its back, or sits. Read-only.
local Character = {}

---@class (exact) sinew.MoveOptions
---@field momentum? boolean The walking has inertia, so writing `velocity` later in the tick replaces it too.

---Walks at a horizontal velocity for this tick, on top of any root motion.
---@param velocity sinew.Vec3Like
---@param options? sinew.MoveOptions
function Character:move(velocity, options) end

---Turns towards a direction during this tick. A zero direction does nothing.
---@param direction sinew.Vec3Like
---@param rate? number Radians per second. Without one it turns at once.
function Character:face(direction, rate) end

---Leaves the ground upwards. It works in the air too, so check `.grounded` unless you want double jumps.
---@param speed number
function Character:jump(speed) end

---Knocks the capsule back. It goes to the nearest limb if the character is a ragdoll, or becomes one at the next step.
---@param impulse sinew.Vec3Like Newton seconds.
---@param point? sinew.Vec3Like In the world. Without one, a ragdoll is pushed as a whole.
function Character:apply_impulse(impulse, point) end

---A joint in the world, after IK and physics.
---@param name string
---@return sinew.Vec3 position
---@return sinew.Quat rotation
function Character:joint(name) end

---Makes a body, a model, a light or an emitter follow a joint. A body is kinematic while it is held, and passes
---through its holder.
---@param object sinew.Body|sinew.Model|sinew.Light|sinew.Particles
---@param joint string
---@param options? sinew.AttachOptions
---@return sinew.Attachment
function Character:attach(object, joint, options) end

---Shows or hides the meshes of a node of the model, and of all below it.
---@param node string
---@param on boolean
function Character:set_visible(node, on) end

---Holds a morph target at a weight, whatever the clips say, on every mesh that has it.
---@param name string One of `model.morphs`.
---@param weight number|nil Usually from 0 to 1. `nil` gives it back to the clips.
function Character:set_morph(name, weight) end

---The weight of a morph target on this tick.
---@param name string
---@return number
function Character:morph(name) end

---Holds a body, another character or a point of the world, and pulls on both sides.
---@param joint string
---@param target sinew.Body|sinew.Character|sinew.Vec3Like
---@param options? sinew.GrabOptions
---@return sinew.Grip
function Character:grab(joint, target, options) end

---Makes spring bones, for hair, tails and capes.
---@param options sinew.SpringOptions
---@return sinew.Spring
function Character:spring(options) end

---Hands the body, or a part of it, to physics. The limbs start with the pose and its velocities. Call again to change.
---@param options? sinew.RagdollOptions
function Character:ragdoll(options) end

---Goes back to animation from where the body lies. With a clip, it first drags itself to where there is room.
---@param options? sinew.RecoverOptions
---@return boolean # False, with nothing changed, if there is no room to stand or too much weight lies on it.
function Character:recover(options) end

---The limb of a joint, or else of its nearest ancestor. Limbs exist while it is a ragdoll, gets up, balances or has
---hitboxes.
---@param joint string
---@return sinew.Body
function Character:limb(joint) end

---All its limbs, parents first; none unless it is a ragdoll, gets up, balances or has hitboxes.
---@return sinew.Body[]
function Character:limbs() end

---Its skin as it is drawn on this tick, in the world. Hidden meshes are left out.
---@return sinew.Vec3[] points
---@return integer[][] triangles Three indices into the points for each, anticlockwise.
function Character:triangles() end

---The points of `triangles` alone, which is quicker.
---@return sinew.Vec3[]
function Character:skin_points() end

---Calls a function whenever an event happens.
---@param event "contact"|"separate"|"filter"|"state"|"event"|"land"|"crush"|"settle"|"stagger"|"fall"|"pose"
---@param handler function
---@return sinew.Subscription
---@overload fun(self, event: "contact", handler: fun(self: sinew.Character, other: sinew.Body|sinew.Character, contact: sinew.CharacterContact)): sinew.Subscription
---@overload fun(self, event: "separate", handler: fun(self: sinew.Character, other: sinew.Body|sinew.Character)): sinew.Subscription
---@overload fun(self, event: "filter", handler: fun(self: sinew.Character, other: sinew.Body|sinew.Character, normal: sinew.Vec3): boolean?): sinew.Subscription
---@overload fun(self, event: "state", handler: fun(self: sinew.Character, new: string, old: string)): sinew.Subscription
---@overload fun(self, event: "event", handler: fun(self: sinew.Character, name: string)): sinew.Subscription
---@overload fun(self, event: "land", handler: fun(self: sinew.Character, speed: number)): sinew.Subscription
---@overload fun(self, event: "crush", handler: fun(self: sinew.Character, other: sinew.Body, normal: sinew.Vec3)): sinew.Subscription
---@overload fun(self, event: "settle", handler: fun(self: sinew.Character)): sinew.Subscription
---@overload fun(self, event: "stagger", handler: fun(self: sinew.Character)): sinew.Subscription
---@overload fun(self, event: "fall", handler: fun(self: sinew.Character)): sinew.Subscription
---@overload fun(self, event: "pose", handler: fun(self: sinew.Character, pose: sinew.Pose)): sinew.Subscription
function Character:on(event, handler) end

---Creates a character.
---@param options sinew.CharacterOptions
---@return sinew.Character
function sinew.character(options) end

---Lists the characters that are alive.
---@return sinew.Character[]
function sinew.characters() end
