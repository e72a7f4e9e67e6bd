---@meta
-- Rigid bodies, joints and queries.

---@class sinew.physics
---@field gravity sinew.Vec3 As set by `physics.configure`. Read-only.
sinew.physics = {}

---Immutable, and shared by any number of bodies. Sizes are full extents, centred on the origin, long axis Y.
---Shapes of the same content are equal.
---@class sinew.Shape
---@field kind "shape" Read-only.
---@field type "sphere"|"box"|"capsule"|"cylinder"|"hull"|"compound"|"mesh"|"heightfield" Read-only.
---@field size sinew.Vec3 Of the box around it. Read-only.
---@field volume number 0 for a mesh or a height field. Read-only.

---A ball.
---@param radius number
---@return sinew.Shape
function sinew.physics.sphere(radius) end

---A box.
---@param width number along X
---@param height number along Y
---@param depth number along Z
---@return sinew.Shape
function sinew.physics.box(width, height, depth) end

---A cylinder with round ends.
---@param radius number
---@param height number from tip to tip
---@return sinew.Shape
function sinew.physics.capsule(radius, height) end

---A cylinder with flat ends, truly round.
---@param radius number
---@param height number
---@return sinew.Shape
function sinew.physics.cylinder(radius, height) end

---@class sinew.HullOptions
---@field shrink? number Moves every face inwards by this many metres, so that a door fits its frame.

---The convex hull of some points or of a model. It keeps the 128 corners that matter most.
---@param points sinew.Vec3Like[]|sinew.Model
---@param options? sinew.HullOptions
---@return sinew.Shape
function sinew.physics.hull(points, options) end

---Triangles, for a static or kinematic body. Each blocks what comes from its anticlockwise side.
---@param points sinew.Vec3Like[]|sinew.Model
---@param triangles? integer[][] three indices of points each; left out for a model
---@return sinew.Shape
function sinew.physics.mesh(points, triangles) end

---@class sinew.HeightfieldOptions
---@field heights number[][] Rows, which run along X and follow each other along Z.
---@field cell? number The distance between two heights. Default 1.

---Terrain, for a static or kinematic body, centred on the origin in X and Z.
---@param options sinew.HeightfieldOptions
---@return sinew.Shape
function sinew.physics.heightfield(options) end

---@class sinew.CompoundPart
---@field shape sinew.Shape Any but a mesh or a height field.
---@field position? sinew.Vec3Like In the compound.
---@field rotation? sinew.QuatLike In the compound.

---Several shapes as one, all of one density.
---@param parts sinew.CompoundPart[]
---@return sinew.Shape
function sinew.physics.compound(parts) end

---A polygon in the XY plane, extruded along Z. A concave one is split into convex parts.
---@param points number[][] `{ x, y }` each, in either winding
---@param depth number
---@return sinew.Shape
function sinew.physics.prism(points, depth) end

---@alias sinew.BodyType "dynamic"|"static"|"kinematic"
---@alias sinew.LockAxis "x"|"y"|"z"|"rx"|"ry"|"rz"
---@alias sinew.Lock "2d"|"rotation"|sinew.LockAxis[]

---@class sinew.BodyOptions
---@field shape sinew.Shape What it collides with.
---@field type? sinew.BodyType A static body stays put; a kinematic one moves as it is told. Default `"dynamic"`.
---@field position? sinew.Vec3Like Of the shape's origin.
---@field rotation? sinew.QuatLike Default none.
---@field velocity? sinew.Vec3Like Of the centre of mass.
---@field angular_velocity? sinew.Vec3Like Radians a second, about world axes.
---@field density? number Kilograms to the cubic metre. Default 1000.
---@field mass? number Kilograms, in place of a density.
---@field friction? number A pair uses the square root of the product. Default 0.6.
---@field restitution? number From 0 to 1; a pair uses the larger. Nothing slower than 0.3 m/s bounces. Default 0.
---@field rolling_resistance? number The torque against rolling, over normal force times radius. Default 0.
---@field surface_velocity? sinew.Vec3Like In its own axes: a conveyor, which carries bodies and characters.
---@field mass_offset? sinew.Vec3Like Moves the centre of mass, in its own axes.
---@field impact_speed? number Slower blows give it no `"impact"` event. Default 1.
---@field linear_damping? number The fraction of its velocity lost each second, continuously. Default 0.
---@field angular_damping? number The same for its spin. Default 0.
---@field gravity_scale? number Default 1.
---@field sensor? boolean It notices other bodies, and touches none.
---@field can_sleep? boolean Default true.
---@field bullet? boolean It is swept against moving bodies and sensors too, and not only against static ones.
---@field enabled? boolean False takes it out of the simulation and of queries, and suspends its joints.
---@field category? string What it is, for others' `ignores` and for queries. Default `"default"`.
---@field ignores? string[] The categories that it passes through.
---@field group? any Bodies with the same group never collide.
---@field lock? sinew.Lock World axes along or about which it cannot move. `"2d"` keeps it in the XY plane.
---@field name? string The game's name for it.
---@field data? table For the game's own use.
---@field color? sinew.Color Default: one that suits its type.
---@field model? sinew.Model Drawn in place of the shape.
---@field material? sinew.Materials For its shape, or in place of its model's own.
---@field visible? boolean Default true.

---A rigid body. Its options are its properties too, and setting one wakes it. In `sinew.draw`, its position and
---rotation are interpolated.
---@class sinew.Body: sinew.Object
---@field shape sinew.Shape What it collides with.
---@field type sinew.BodyType Whether and how it moves.
---@field position sinew.Vec3 Of the shape's origin. Setting it teleports.
---@field rotation sinew.Quat Setting it teleports.
---@field velocity sinew.Vec3 Of the centre of mass.
---@field angular_velocity sinew.Vec3 Radians a second, about world axes.
---@field density number Setting it changes the mass.
---@field mass number Setting it changes the density.
---@field friction number A pair uses the square root of the product.
---@field restitution number A pair uses the larger.
---@field rolling_resistance number A pair uses the larger.
---@field surface_velocity sinew.Vec3 In its own axes.
---@field mass_offset sinew.Vec3 Of the centre of mass from the shape's, in its own axes.
---@field impact_speed number Slower blows give it no `"impact"` event.
---@field linear_damping number Per second.
---@field angular_damping number Per second.
---@field gravity_scale number Multiplies gravity.
---@field sensor boolean Whether it only notices other bodies.
---@field can_sleep boolean Whether it stops being simulated when it comes to rest.
---@field bullet boolean Whether it is swept against moving bodies and sensors.
---@field enabled boolean Whether it takes part at all.
---@field category string What it is.
---@field ignores string[] A copy: assign a new list to change it.
---@field group any Bodies with the same group never collide.
---@field lock sinew.Lock? The axes that it cannot move along or about.
---@field color sinew.Color? What it is drawn in.
---@field model sinew.Model? Drawn in place of the shape.
---@field material sinew.Materials? For its shape, or in place of its model's own.
---@field visible boolean Whether it is drawn.
---@field awake boolean Setting it wakes, or puts to sleep, everything that it touches too.
---@field center_of_mass sinew.Vec3 In world space. Read-only.
---@field inertia sinew.Vec3[] The three rows of its tensor, in world axes about the centre of mass. Read-only.
---@field bone string? For a character's limb, its joint. Read-only.
local Body = {}

---Makes a body.
---@param options sinew.BodyOptions
---@return sinew.Body
function sinew.physics.body(options) end

---Changes its velocity at once.
---@param impulse sinew.Vec3Like newton seconds
---@param point? sinew.Vec3Like in world space; default the centre of mass
function Body:apply_impulse(impulse, point) end

---Changes its spin at once.
---@param impulse sinew.Vec3Like newton metre seconds
function Body:apply_angular_impulse(impulse) end

---Pushes it during this tick.
---@param force sinew.Vec3Like newtons
---@param point? sinew.Vec3Like in world space; default the centre of mass
function Body:apply_force(force, point) end

---Pushes its centre of mass during this tick, and makes no garbage.
---@param x number
---@param y number
---@param z number
function Body:apply_force_xyz(x, y, z) end

---Turns it during this tick.
---@param torque sinew.Vec3Like newton metres
function Body:apply_torque(torque) end

---Takes a kinematic body to a place in one tick, pushing and carrying on the way. Then it stops.
---@param position sinew.Vec3Like
---@param rotation? sinew.QuatLike
function Body:move_to(position, rotation) end

---Where a point of the body is.
---@param point sinew.Vec3Like in the body's own space
---@return sinew.Vec3
function Body:to_world(point) end

---A point in the body's own space.
---@param point sinew.Vec3Like in world space
---@return sinew.Vec3
function Body:to_local(point) end

---The velocity of the part of it that is at a point.
---@param point sinew.Vec3Like in world space
---@return sinew.Vec3
function Body:velocity_at(point) end

---Its position, with no garbage.
---@return number x
---@return number y
---@return number z
function Body:position_xyz() end

---Its velocity, with no garbage.
---@return number x
---@return number y
---@return number z
function Body:velocity_xyz() end

---What a body can meet, and a query can find: a body, or a character for its capsule.
---@alias sinew.Collider sinew.Body|sinew.Character

---A plain table, which may be kept.
---@class sinew.Contact
---@field body sinew.Collider The other one.
---@field point sinew.Vec3 Where they met.
---@field normal sinew.Vec3 Towards the one whose handler this is.
---@field speed number Of approach, before the impact.
---@field impulse number Along the normal in that tick, in newton seconds.
---@field limb? sinew.Body For a ragdoll, the limb that touched.
---@field part? integer The other body's triangle or child that was met, as in a hit.
---@field own_part? integer Likewise, of the one whose handler this is.

---Listens for an event. Handlers run after the physics step, and may create or destroy anything.
---
---- `"contact"` `(self, other, contact)` and `"separate"` `(self, other)` alternate for each pair.
---- `"impact"` `(self, other, contact)`: a blow faster than its `impact_speed`, even from what it touches already.
---- `"enter"` and `"exit"` `(self, other)` do likewise on a sensor. Sleeping is not leaving; being destroyed is.
---- `"filter"` `(self, other, normal)` runs inside the step and may only read. Return false to pass through.
---- `"sleep"` and `"wake"` `(self)`.
---- `"lost"` `(self)`: it left the world's extent, and has been stopped and disabled.
---@param event "contact"|"separate"|"impact"|"enter"|"exit"|"filter"|"sleep"|"wake"|"lost"
---@param handler fun(self: sinew.Body, other: sinew.Collider, detail: any): boolean?
---@return sinew.Subscription
---@overload fun(self: sinew.Body, event: "contact"|"impact", handler: fun(self: sinew.Body, other: sinew.Collider, contact: sinew.Contact)): sinew.Subscription
function Body:on(event, handler) end

---@alias sinew.JointType "ball"|"hinge"|"slider"|"fixed"|"distance"|"cone"|"wheel"

---@class sinew.Motor
---@field speed? number Radians or metres a second.
---@field max_force number Newtons, or newton metres where it turns.

---@class sinew.JointSpring
---@field hertz? number How often it would swing each second, whatever the masses. Default 4.
---@field stiffness? number In place of `hertz`: newtons a metre, or newton metres a radian.
---@field damping? number 0 swings longest, and 1 just fails to overshoot. Default 0.7.
---@field target? number The angle or offset that it pulls towards. Default 0.

---@class sinew.JointOptions
---@field type? sinew.JointType Default `"ball"`.
---@field a sinew.Body Angles and offsets are those of this body, relative to `b`.
---@field b? sinew.Body Default the world.
---@field anchor? sinew.Vec3Like In world space, as the bodies are now. Default the position of `a`.
---@field anchor_b? sinew.Vec3Like The other end of a distance joint. Default the position of `b`.
---@field axis? sinew.Vec3Like Of a hinge, slider, cone or wheel, in world space. Default +Y, or +X for a wheel.
---@field up? sinew.Vec3Like What a wheel slides along and steers about, in world space. Default +Y.
---@field steer? number Radians that a wheel is turned about `up`. Default 0.
---@field length? number Of a distance joint. Default the distance between its anchors.
---@field limits? number[] `{ low, high }` for a hinge, slider, distance joint or a wheel's suspension. Zero is the pose at creation, or `length`.
---@field swing? number How far a cone's axis may lean. Default pi / 4.
---@field twist? number[] `{ low, high }` about a cone's axis.
---@field motor? sinew.Motor Drives the angle or offset, or spins a wheel.
---@field spring? sinew.JointSpring Pulls on the angle or offset, straightens a ball or cone, and lets a fixed joint flex.
---@field friction? number Newtons, or newton metres, against whatever motion is free. Default 0. A motor replaces it.
---@field damping? number Per second, on that motion. A spring replaces it.
---@field break_force? number Newtons at which it is destroyed.
---@field collide? boolean Whether `a` and `b` still collide. Default false.
---@field name? string The game's name for it.
---@field data? table For the game's own use.

---Holds two bodies together. It is destroyed with either.
---@class sinew.Joint: sinew.Object
---@field type sinew.JointType Read-only.
---@field a sinew.Body Read-only.
---@field b sinew.Body? Read-only.
---@field anchor sinew.Vec3 Where it is on `a` now. Read-only.
---@field anchor_b sinew.Vec3 Where it is on `b` now. Read-only.
---@field axis sinew.Vec3 Where it points now. Read-only.
---@field up sinew.Vec3? Where that of a wheel points now. Read-only.
---@field steer number? Radians that a wheel is turned about `up`.
---@field angle number About the axis; a hinge or wheel counts whole turns. Read-only.
---@field swing_angle number How far the axis leans. Read-only.
---@field offset number Along a slider or a wheel's `up`, or beyond a distance joint's length. Read-only.
---@field speed number Of the angle or offset, or of a wheel's spin. Read-only.
---@field force sinew.Vec3 On `a`, in the last tick. Read-only.
---@field torque sinew.Vec3 On `a` about the anchor, in the last tick. Read-only.
---@field length number Of a distance joint.
---@field limits number[]? A copy: assign a new pair to change it.
---@field swing number? Of a cone.
---@field twist number[]? A copy: assign a new pair to change it.
---@field motor sinew.Motor? Its fields can be set too, as in `joint.motor.speed = 2`.
---@field spring sinew.JointSpring? Its fields can be set too.
---@field friction number Against whatever motion is free.
---@field damping number Per second.
---@field break_force number? Newtons.
---@field collide boolean Whether `a` and `b` collide.
local Joint = {}

---Makes a joint.
---@param options sinew.JointOptions
---@return sinew.Joint
function sinew.physics.joint(options) end

---Listens for `"break"` `(self)`, which comes once the joint has been destroyed by too great a force.
---@param event "break"
---@param handler fun(self: sinew.Joint)
---@return sinew.Subscription
function Joint:on(event, handler) end

---@class sinew.QueryFilter
---@field categories? string[] Only these. Default all.
---@field except? sinew.Collider[] Not these.
---@field sensors? boolean Whether sensors are found too. Default false.

---@class sinew.Hit
---@field body sinew.Collider What was hit.
---@field point sinew.Vec3 On its surface.
---@field normal sinew.Vec3 Out of its surface.
---@field distance number From the start.
---@field part? integer The triangle of a mesh or height field, or the child of a compound, from 1.

---The first thing along a ray. A solid that the ray starts inside is not hit.
---@param origin sinew.Vec3Like
---@param direction sinew.Vec3Like of any length but zero
---@param distance number
---@param filter? sinew.QueryFilter
---@return sinew.Hit?
function sinew.physics.raycast(origin, direction, distance, filter) end

---Everything along a ray: the first hit on each body, nearest first.
---@param origin sinew.Vec3Like
---@param direction sinew.Vec3Like of any length but zero
---@param distance number
---@param filter? sinew.QueryFilter
---@return sinew.Hit[]
function sinew.physics.raycast_all(origin, direction, distance, filter) end

---The first thing that a moving shape would hit. What it overlaps from the start is hit at distance 0.
---@param shape sinew.Shape
---@param position sinew.Vec3Like
---@param rotation sinew.QuatLike?
---@param direction sinew.Vec3Like of any length but zero
---@param distance number
---@param filter? sinew.QueryFilter
---@return sinew.Hit?
function sinew.physics.shapecast(shape, position, rotation, direction, distance, filter) end

---Everything that a shape overlaps.
---@param shape sinew.Shape
---@param position sinew.Vec3Like
---@param rotation? sinew.QuatLike
---@param filter? sinew.QueryFilter
---@return sinew.Collider[]
---@overload fun(shape: sinew.Shape, position: sinew.Vec3Like, filter: sinew.QueryFilter): sinew.Collider[]
function sinew.physics.overlap(shape, position, rotation, filter) end

---@class sinew.Penetration
---@field normal sinew.Vec3 Moving the first shape by `normal * depth` is the shortest way apart.
---@field depth number Metres.
---@field points sinew.Vec3[] Up to four, where they overlap.

---How two placed shapes overlap, or nil. With a compound or a mesh it is the shortest way out that a search finds,
---or, where over 512 pairs of parts overlap, a way out of the shapes' bounds.
---@param shape_a sinew.Shape
---@param position_a sinew.Vec3Like
---@param rotation_a sinew.QuatLike?
---@param shape_b sinew.Shape
---@param position_b sinew.Vec3Like
---@param rotation_b sinew.QuatLike?
---@return sinew.Penetration?
function sinew.physics.collide(shape_a, position_a, rotation_a, shape_b, position_b, rotation_b) end

---@class sinew.Circle
---@field center number[] `{ x, y }`.
---@field radius number Above 0.

---A convex polygon `{ { x, y }, ... }` of either winding, a segment (two points) or a circle.
---@alias sinew.Figure number[][]|sinew.Circle

---The shortest way to move `a` clear of `b`, or nil if they are apart or only touch.
---@param a sinew.Figure
---@param b sinew.Figure
---@return number? nx
---@return number ny
---@return number depth
function sinew.physics.collide_2d(a, b) end

---@class sinew.PhysicsOptions
---@field gravity? sinew.Vec3Like Default `{ 0, -9.81, 0 }`.
---@field broad_phase? "tree"|"sweep"|"grid" Changes the speed, and never the result. Default `"tree"`.
---@field extent? number Metres from the origin along any axis, past which a body is lost. Default 100,000.

---Changes the settings that are given.
---@param options sinew.PhysicsOptions
function sinew.physics.configure(options) end

---Every body, the limbs of ragdolls included.
---@return sinew.Body[]
function sinew.physics.bodies() end
