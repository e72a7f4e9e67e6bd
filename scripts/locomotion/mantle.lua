-- Finding a ledge, and climbing it by warping a clip's root motion.
local physics, vec3 = sinew.physics, sinew.vec3

local UP, DOWN = vec3(0, 1, 0), vec3(0, -1, 0)
local REACH, FOOTHOLD = 0.7, 0.5 -- of the radius: from the capsule to the wall, and from the edge to the feet
local SQUARELY = 0.6 -- the cosine of the widest angle at which it takes a wall
local GRIP, LET_GO = 0.1, { 0.58, 0.72 } -- seconds in which the hands take hold; shares of the clip for letting go
local SPEED = 1.15 -- of the clip
local SAMPLES = 26

---A place to climb to. Its points are in its body's axes, since that may move.
---@class sinew.Ledge
---@field body sinew.Body
---@field edge sinew.Vec3
---@field stand sinew.Vec3
---@field rise number metres above the feet
---@field hands? sinew.Goal[]
---@field wrists? sinew.Vec3[] as the climb began

local mantle = {}

---@param hit sinew.Hit?
---@return boolean
local function is_level(hit) return hit ~= nil and not hit.body.character and hit.body.type ~= "dynamic" end

---The ledge that a character faces along `way`, from `lowest` to `highest` above its feet, if it has room there.
---@param character sinew.Character
---@param way sinew.Vec3 horizontal, of unit length
---@param lowest number
---@param highest number
---@return sinew.Ledge?
function mantle.find(character, way, lowest, highest)
  local feet, filter = character.position, { except = { character } }
  local controller = character.controller --[[@as sinew.ControllerOptions]]
  local radius, height = controller.radius, character.height
  local over = feet + way * (radius * (1 + REACH))
  local top = physics.raycast(over + UP * highest, DOWN, highest - lowest, filter)
  if not (top and is_level(top) and top.normal.y >= math.cos(controller.max_slope)) then return end
  local rise = top.point.y - feet.y
  local face = physics.raycast(feet + UP * (rise - 0.2 * radius), way, radius * (1 + REACH), filter)
  if not face or face.normal:dot(way) > -SQUARELY then return end

  local inwards = -face.normal:horizontal():normalized()
  local edge = face.point + UP * (0.2 * radius)
  local ground = physics.raycast(edge + inwards * (FOOTHOLD * radius) + UP * radius, DOWN, 2 * radius, filter)
  if not ground then return end
  -- The way up and the way in must both be clear, for a capsule that is slim enough not to graze the wall.
  local slim, middle = physics.capsule(0.8 * radius, height - 0.6 * radius), UP * (height / 2 + 0.25 * radius)
  local corner = vec3(feet.x, ground.point.y, feet.z) + middle
  local across = ground.point + middle - corner
  if physics.shapecast(slim, feet + middle, nil, UP, rise, filter) or
      physics.shapecast(slim, corner, nil, across, across:length(), filter) then
    return
  end
  local body = top.body --[[@as sinew.Body]]
  return { body = body, edge = body:to_local(edge), stand = body:to_local(ground.point), rise = rise }
end

---The time of a climbing clip from which it has `rise` metres left to climb.
---@param character sinew.Character
---@param clip string
---@param rise number
---@return number
local function start_time(character, clip, rise)
  local model = character.model
  local joints, duration = assert(model.humanoid), model:duration(clip)
  local function lift(time)
    local pose = model:sample(clip, time)
    return character.scale * math.min(pose[joints.foot_l].position.y, pose[joints.foot_r].position.y)
  end
  local top = lift(duration)
  for i = 1, SAMPLES do
    if top - lift(duration * i / SAMPLES) < rise then return duration * (i - 1) / SAMPLES end
  end
  return 0
end

---Sends the body to the top and the hands to the edge, wherever those are by now.
---@param character sinew.Character
---@param clip string
---@param ledge sinew.Ledge
local function aim(character, clip, ledge)
  local edge, stand = ledge.body:to_world(ledge.edge), ledge.body:to_world(ledge.stand)
  local inwards, duration = (stand - edge):horizontal():normalized(), character.model:duration(clip)
  character:warp{ position = stand, yaw = math.atan(inwards.x, inwards.z), by = duration }
  local free = (character:playing()[1].time / duration - LET_GO[1]) / (LET_GO[2] - LET_GO[1])
  for i, hand in ipairs(ledge.hands) do
    local left = UP:cross(inwards) * (i == 1 and 1 or -1)
    local hold = edge + (left * 0.16 + inwards * 0.02 + UP * 0.025) * character.height
    -- It goes there in a line. Fading the goal in would swing the arm through the wall.
    hand.target = ledge.body:to_world(ledge.wrists[i]):lerp(hold, math.min(character.state_time / GRIP, 1))
    hand.weight = math.max(math.min(1 - free, 1), 0)
  end
end

---One tick of the climb.
---@param character sinew.Character
---@param clip string
---@param ledge sinew.Ledge
---@return boolean # false once it is over
function mantle.climb(character, clip, ledge)
  if not ledge.body.alive or (ledge.hands and not character.warping) then return false end
  if not ledge.hands then
    local is_in_reach = character.position:distance(ledge.body:to_world(ledge.edge)) < ledge.rise + character.height
    if not is_in_reach then return false end -- it has been teleported since it found the ledge
    local joints = assert(character.model.humanoid)
    character:play(clip, { time = start_time(character, clip, ledge.rise), speed = SPEED, loop = false, fade = GRIP,
                           root_motion = { lift = true } })
    ledge.wrists = { ledge.body:to_local((character:joint(joints.hand_l))),
                     ledge.body:to_local((character:joint(joints.hand_r))) }
    ledge.hands = { character:ik{ root = joints.upper_arm_l, tip = joints.hand_l },
                    character:ik{ root = joints.upper_arm_r, tip = joints.hand_r } }
  end
  aim(character, clip, ledge)
  return true
end

---@param ledge sinew.Ledge
function mantle.let_go(ledge)
  for _, hand in ipairs(ledge.hands or {}) do hand:destroy() end
end

return mantle
