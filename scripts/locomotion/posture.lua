-- What a body's weight adds to any clip: it leans into its acceleration, and its knees give when it lands.
local vec3, quat = sinew.vec3, sinew.quat

local UP = vec3(0, 1, 0)
local LEAN_TIME, DIP_TIME = 0.055, 0.07 -- seconds: the time constants of two critically damped springs
local DIP_SHARE, DEEPEST_DIP = 0.55, 0.1 -- of the speed of a landing; of the height
local HEAD_STEADINESS = 0.6 -- the share of the lean that the neck undoes

---@class sinew.Posture
---@field lean sinew.Vec3 horizontal, in the world: radians towards that side
---@field lean_rate sinew.Vec3
---@field dip number metres
---@field dip_rate number

local posture = {}

---The exact step of a critically damped spring.
---@generic T
---@param offset T from its rest
---@param rate T
---@param time number its time constant
---@param dt number
---@return T offset
---@return T rate
local function settle(offset, rate, time, dt)
  local drive, decay = rate + offset / time, math.exp(-dt / time)
  return (offset + drive * dt) * decay, (rate - drive * (dt / time)) * decay
end

---@param self sinew.Posture
---@param character sinew.Character
---@param pose sinew.Pose
local function apply(self, character, pose)
  local angle, joints = self.lean:length(), character.model.humanoid
  if angle < 1e-4 and self.dip < 1e-4 then return end
  local axis = angle > 0 and character.rotation:inverse() * UP:cross(self.lean) or UP
  local tilt, root = quat.axis_angle(axis, angle), joints and joints.hips or character.model.joints[1]
  local position, rotation = pose:get(root, "model")
  -- It tilts about the hips, so that the feet go out from under a body that stays over its capsule.
  local sink = position.y * (1 - math.cos(angle))
  local dip = character.feet and math.min(self.dip, DEEPEST_DIP * character.height) / character.scale or 0
  pose:set(root, position - UP * (sink + dip), tilt * rotation, "model")
  if joints then pose:rotate(joints.head, quat.axis_angle(axis, -HEAD_STEADINESS * angle), "model") end
end

---@param character sinew.Character
---@return sinew.Posture
function posture.new(character)
  local self = { lean = vec3(), lean_rate = vec3(), dip = 0, dip_rate = 0 }
  character:on("pose", function(_, pose) apply(self, character, pose) end)
  character:on("land", function(_, speed)
    -- From a standing jump, the landing has a clip of its own.
    if character.walk_velocity:length() > 0.5 then self.dip_rate = DIP_SHARE * speed end
  end)
  return self
end

---@param self sinew.Posture
---@param lean sinew.Vec3 the one to tend to
---@param dt number
function posture.update(self, lean, dt)
  local offset
  offset, self.lean_rate = settle(self.lean - lean, self.lean_rate, LEAN_TIME, dt)
  self.lean = lean + offset
  self.dip, self.dip_rate = settle(self.dip, self.dip_rate, DIP_TIME, dt)
end

return posture
