-- Keeps a humanoid's hands and knees out of the walls that it runs, jumps and climbs against.
local physics, vec3, quat = sinew.physics, sinew.vec3, sinew.quat

local ROOM = 0.035 -- of the height: what a hand or a knee needs beyond its joint
local STEEP = 0.5 -- the greatest Y of a wall's normal
local RELEASE_TIME = 0.06 -- seconds

---@class sinew.Walls
---@field pushes table<string, sinew.Vec3?> how far each joint is held from the clip's, in the world
---@field dt number

local walls = {}

---Bends the elbow in its own plane, and then swings the arm, to move the wrist.
---@param pose sinew.Pose
---@param upper_arm string
---@param forearm string
---@param wrist sinew.Vec3
---@param target sinew.Vec3
local function reach(pose, upper_arm, forearm, wrist, target)
  local shoulder, elbow = pose:get(upper_arm, "model"), pose:get(forearm, "model")
  local upper, lower = elbow - shoulder, wrist - elbow
  local axis, lengths = upper:cross(lower), upper:length() * lower:length()
  if axis:length() > 1e-4 * lengths then
    local cosine = (target:distance(shoulder) ^ 2 - upper:dot(upper) - lower:dot(lower)) / (2 * lengths)
    local bend = math.acos(math.min(math.max(cosine, -0.9), 1)) - math.atan(axis:length(), upper:dot(lower))
    local turn = quat.axis_angle(axis, bend)
    pose:rotate(forearm, turn, "model")
    lower = turn * lower
  end
  pose:rotate(upper_arm, quat.between(upper + lower, target - shoulder), "model")
end

---How far a joint must move, in model space, to be out of any wall.
---@param self sinew.Walls
---@param character sinew.Character
---@param name string
---@param position sinew.Vec3 in model space
---@param is_held boolean false lets go of it
---@return sinew.Vec3?
local function push_out(self, character, name, position, is_held)
  local room, push = ROOM * character.height, (self.pushes[name] or vec3()) * math.exp(-self.dt / RELEASE_TIME)
  local point = character.position + character.rotation * position * character.scale + push
  -- From the capsule's axis, which is never in a wall, as a shoulder may be.
  local way = (point - character.position):horizontal()
  local hit = is_held and way:length() > 0 and
    physics.raycast(point - way, way, way:length() + 2 * room, { except = { character } })
  if hit and hit.body.type ~= "dynamic" and not hit.body.character and math.abs(hit.normal.y) < STEEP then
    push = push + hit.normal * math.max(room - (point - hit.point):dot(hit.normal), 0)
  end
  self.pushes[name] = push:length() > 1e-3 and push or nil
  return self.pushes[name] and character.rotation:inverse() * push / character.scale
end

---@param self sinew.Walls
---@param character sinew.Character
---@param pose sinew.Pose
---@param side string
local function clear(self, character, pose, side)
  local joints = assert(character.model.humanoid)
  local hand, shin, thigh = joints["hand" .. side], joints["shin" .. side], joints["thigh" .. side]
  if hand then
    local wrist = pose:get(hand, "model")
    local push = push_out(self, character, hand, wrist, true)
    if push then reach(pose, joints["upper_arm" .. side], joints["forearm" .. side], wrist, wrist + push) end
  end
  -- On the ground and in a climb, the legs have their footholds.
  local knee = pose:get(shin, "model")
  local push = push_out(self, character, shin, knee, not character.grounded and not character.warping)
  if push then
    local bone = knee - pose:get(thigh, "model")
    local out = (bone + push):horizontal()
    local drop = math.sqrt(math.max(bone:dot(bone) - out:dot(out), 0))
    pose:rotate(thigh, quat.between(bone, out - vec3(0, drop, 0)), "model")
  end
end

---Call it after anything else that listens for `"pose"` and moves the trunk.
---@param character sinew.Character
---@return sinew.Walls
function walls.new(character)
  local self = { pushes = {}, dt = 1 / 60 }
  character:on("pose", function(_, pose)
    if not character.model.humanoid then return end
    clear(self, character, pose, "_l")
    clear(self, character, pose, "_r")
  end)
  return self
end

return walls
