---@meta
-- Vectors and rotations. Both are immutable values that never expire, and never hold NaN or infinity.

-- The components are inherited, and the classes partial, so that LuaLS accepts `body.position = { 0, 1, 0 }`.

---The components of a vector.
---@class sinew.Xyz
---@field x number Read-only.
---@field y number Read-only.
---@field z number Read-only.

---The components of a rotation.
---@class sinew.Xyzw: sinew.Xyz
---@field w number Read-only.

---A point or direction. `+ - * /`, unary minus and `==` work; `*` and `/` take a number or another vector.
---@class (partial) sinew.Vec3: sinew.Xyz
---@operator add(sinew.Vec3Like): sinew.Vec3
---@operator sub(sinew.Vec3Like): sinew.Vec3
---@operator mul(number|sinew.Vec3Like): sinew.Vec3
---@operator div(number|sinew.Vec3Like): sinew.Vec3
---@operator unm: sinew.Vec3
local Vec3 = {}

---Wherever a vector is taken, `{ x, y, z }` works too.
---@alias sinew.Vec3Like sinew.Vec3|number[]

---Makes a vector: from three numbers, from a list of three, or zero from nothing.
---@param x? number|sinew.Vec3Like
---@param y? number
---@param z? number
---@return sinew.Vec3
function sinew.vec3(x, y, z) end

---Its length.
---@return number
function Vec3:length() end

---The same direction with length 1. The zero vector stays zero.
---@return sinew.Vec3
function Vec3:normalized() end

---The dot product.
---@param v sinew.Vec3Like
---@return number
function Vec3:dot(v) end

---The cross product, by the right-hand rule.
---@param v sinew.Vec3Like
---@return sinew.Vec3
function Vec3:cross(v) end

---The distance to another point.
---@param v sinew.Vec3Like
---@return number
function Vec3:distance(v) end

---The point a fraction of the way to another.
---@param v sinew.Vec3Like
---@param t number 0 gives this one and 1 the other
---@return sinew.Vec3
function Vec3:lerp(v, t) end

---The same with `y` set to 0.
---@return sinew.Vec3
function Vec3:horizontal() end

---Its three numbers.
---@return number x
---@return number y
---@return number z
function Vec3:unpack() end

---A rotation. `a * b` turns by `b` and then by `a`; `q * v` turns a vector.
---@class (partial) sinew.Quat: sinew.Xyzw
---@operator mul(sinew.Quat): sinew.Quat
---@operator mul(sinew.Vec3): sinew.Vec3
---@operator mul(number[]): sinew.Vec3
local Quat = {}

---Wherever a rotation is taken, `{ x, y, z, w }` works too.
---@alias sinew.QuatLike sinew.Quat|number[]

---Three turns, each about an axis that the earlier turns have carried along. `"yxz"` is yaw, pitch, roll.
---@alias sinew.EulerOrder "xyz"|"xzy"|"yxz"|"yzx"|"zxy"|"zyx"|"xyx"|"xzx"|"yxy"|"yzy"|"zxz"|"zyz"

---Makes rotations. `sinew.quat(x, y, z, w)` takes the components, and `sinew.quat()` is no rotation.
---@class sinew.quat
---@overload fun(x?: number|sinew.QuatLike, y?: number, z?: number, w?: number): sinew.Quat
sinew.quat = {}

---A right-handed turn about an axis.
---@param axis sinew.Vec3Like of any length but zero
---@param angle number
---@return sinew.Quat
function sinew.quat.axis_angle(axis, angle) end

---Aims +Z along a direction, with +Y as near to `up` as it can be.
---@param direction sinew.Vec3Like
---@param up? sinew.Vec3Like default +Y
---@return sinew.Quat
function sinew.quat.look(direction, up) end

---The shortest turn from one direction to another.
---@param from sinew.Vec3Like
---@param to sinew.Vec3Like
---@return sinew.Quat
function sinew.quat.between(from, to) end

---Turns by `a` about the first axis, then by `b` about the turned second, then by `c` about the twice-turned third.
---@param a number
---@param b number
---@param c number
---@param order? sinew.EulerOrder default `"yxz"`
---@return sinew.Quat
function sinew.quat.euler(a, b, c, order) end

---The opposite turn.
---@return sinew.Quat
function Quat:inverse() end

---A fraction of the way to another rotation, by the shortest path and at an even rate.
---@param q sinew.QuatLike
---@param t number
---@return sinew.Quat
function Quat:slerp(q, t) end

---The angle of the shortest turn to another rotation, from 0 to pi.
---@param q sinew.QuatLike
---@return number
function Quat:angle_to(q) end

---The angles that `quat.euler` would take. At gimbal lock `c` is 0, and they still give the same rotation.
---@param order? sinew.EulerOrder default `"yxz"`
---@return number a
---@return number b
---@return number c
function Quat:to_euler(order) end

---Its four numbers.
---@return number x
---@return number y
---@return number z
---@return number w
function Quat:unpack() end
