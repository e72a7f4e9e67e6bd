-- Awkward places to fall in, and how well a character's skin keeps to them while it gets up.
local stage = require("stage")
local physics, vec3, quat = sinew.physics, sinew.vec3, sinew.quat
local abs, max = math.abs, math.max

local rising = {}

---@alias Block { body: sinew.Body, half: sinew.Vec3 }

---@param blocks Block[]
local function add(blocks, size, position, options)
  options = options or {}
  options.type, options.position = options.type or "static", position
  options.shape = physics.box(size[1], size[2], size[3])
  blocks[#blocks + 1] = { body = physics.body(options), half = vec3(size[1], size[2], size[3]) / 2 }
end

local function floor(blocks) add(blocks, { 40, 1, 40 }, { 0, -0.5, 0 }) end

---Each builds its blocks, and returns the height from which a body that lies at the origin is dropped.
---@type table<string, fun(blocks: Block[]): number>
rising.PLACES = {
  flat = function(blocks)
    floor(blocks)
    return 0.3
  end,
  stairs = function(blocks)
    for i = -12, 12 do add(blocks, { 10, 1, 0.6 }, { 0, i * 0.17 - 0.5, i * 0.3 + 0.15 }, { friction = 1.5 }) end
    return 0.9
  end,
  slope = function(blocks)
    local tilt = quat.axis_angle({ 1, 0, 0 }, -math.rad(25))
    add(blocks, { 40, 1, 40 }, tilt * vec3(0, -0.5, 0), { rotation = tilt, friction = 1 })
    return 0.8
  end,
  crate = function(blocks)
    floor(blocks)
    add(blocks, { 0.6, 0.5, 0.6 }, { 0, 0.25, 0 })
    return 0.7
  end,
  loose_crate = function(blocks)
    floor(blocks)
    add(blocks, { 0.7, 0.4, 0.7 }, { 0, 0.2, 0 }, { type = "dynamic", mass = 30 })
    return 0.6
  end,
  loose_crates = function(blocks)
    floor(blocks)
    for i = 0, 5 do
      local size = 0.4 + 0.04 * (i % 3)
      add(blocks, { size, size, size }, { (i % 2 - 0.5) * 0.62, size / 2, (i // 2 - 1) * 0.62 },
          { type = "dynamic", mass = 8, rotation = quat.axis_angle({ 0, 1, 0 }, 0.1 * i) })
    end
    return 0.75
  end,
  seesaw = function(blocks)
    floor(blocks)
    add(blocks, { 2, 0.1, 6 }, { 0, 0.5, 0 }, { type = "dynamic", mass = 60 })
    physics.joint{ type = "hinge", a = blocks[2].body, axis = { 1, 0, 0 } }
    return 0.8
  end,
  conveyor = function(blocks)
    add(blocks, { 40, 1, 40 }, { 0, -0.5, 0 }, { surface_velocity = { 0, 0, 1 } })
    return 0.3
  end,
  wall = function(blocks)
    floor(blocks)
    add(blocks, { 10, 3, 0.5 }, { 0, 1.5, 1.2 })
    add(blocks, { 0.5, 3, 10 }, { -1.2, 1.5, 0 })
    return 0.3
  end,
  table = function(blocks)
    floor(blocks)
    add(blocks, { 1.2, 0.06, 1.8 }, { 0, 0.75, 0 })
    return 0.3
  end,
  table_top = function(blocks)
    floor(blocks)
    add(blocks, { 1.6, 0.06, 1.3 }, { 0, 0.55, 0 })
    return 0.8
  end,
  -- A bench, a bed, a table, a kerb or a beam, of a random size.
  furniture = function(blocks)
    floor(blocks)
    local width, height, depth = 1 + 2 * math.random(), 0.15 + 0.55 * math.random(), 0.15 + math.random() ^ 2
    local thickness = math.random() < 0.5 and 0.06 or height
    add(blocks, { width, thickness, depth }, { 0, height - thickness / 2, 0 })
    return height + 0.3
  end,
  ledge = function(blocks)
    add(blocks, { 10, 4, 10 }, { 0, -2, -4.6 }, { friction = 1.5 })
    return 0.25
  end,
  deck = function(blocks)
    add(blocks, { 20, 1, 20 }, { 0, -0.5, 0 },
        { type = "kinematic", velocity = { 1, 0.3, 0.5 }, angular_velocity = { 0, 0.3, 0 } })
    return 0.3
  end,
}

---@param block Block
---@param point sinew.Vec3
local function signed_distance(block, point)
  local place, half = block.body:to_local(point), block.half
  local x, y, z = abs(place.x) - half.x, abs(place.y) - half.y, abs(place.z) - half.z
  local most = max(x, y, z)
  return most <= 0 and most or math.sqrt(max(x, 0) ^ 2 + max(y, 0) ^ 2 + max(z, 0) ^ 2)
end

---The signed distance of the nearest point from any block, or `least` if that is less. A point is no nearer than
---the last that was measured, less the way between them, which spares measuring most.
---@param blocks Block[]
---@param points sinew.Vec3[]
---@param least number
local function clearance(blocks, points, least)
  local last, known, travel, bounds = points[1], -math.huge, 0, {}
  for _, point in ipairs(points) do
    local way = point:distance(last)
    if known - way < least then
      last, known, travel = point, math.huge, travel + way
      for i, block in ipairs(blocks) do
        if not bounds[i] or bounds[i] - travel < known then bounds[i] = signed_distance(block, point) + travel end
        known = math.min(known, bounds[i] - travel)
      end
      least = math.min(least, known)
    end
  end
  return least
end

---Every few of the skin's points, so that a dense mesh takes no longer.
local function skin_of(hero)
  local points, few = hero:skin_points(), {}
  for i = 1, #points, #points // 700 + 1 do few[#few + 1] = points[i] end
  return few
end

---The skin's height above everything, from points all along its edges: what bears it may be between two vertices.
local function exact_height(blocks, hero, least)
  local points, triangles = hero:triangles()
  local along = {}
  for _, corners in ipairs(triangles) do
    for i = 1, 3 do
      local from, to = points[corners[i]], points[corners[i % 3 + 1]]
      local count = from:distance(to) // 0.03 + 1
      for k = 0, count - 1 do along[#along + 1] = k == 0 and from or from:lerp(to, k / count) end
    end
  end
  return clearance(blocks, along, least)
end

local function is_hand_down(blocks, skin, wrist)
  local reach, touch = 0.22, 0.03
  if clearance(blocks, { wrist }, math.huge) > reach + touch then return false end
  local hand = { wrist }
  for _, point in ipairs(skin) do
    if point:distance(wrist) < reach then hand[#hand + 1] = point end
  end
  return clearance(blocks, hand, touch) < touch
end

---@class RisingFall
---@field place string
---@field yaw number
---@field roll number Radians about its length: 0 is face down.
---@field offset? sinew.Vec3 From the origin.
---@field model? sinew.Model
---@field clips? { back: string, front: string }
---@field load? number Kilograms of a crate that is laid on its chest.
---@field feet? boolean
---@field skin? boolean False leaves out the figures that need it.
---@field each? fun(hero: sinew.Character, tick: integer, blocks: Block[])

---@class RisingFigures In metres.
---@field depth number Of the skin in anything.
---@field hover number Of the whole skin above everything.
---@field propped number Seconds for which a hand was on something, after the blend.
---@field drag number The farthest that a hand slid while it touched something.
---@field jump number The most that a joint moved in a tick.
---@field seconds number

---A fall a little off the origin: on its back if the seed is odd.
---@param place string
---@param seed integer
---@return RisingFall
function rising.seeded_fall(place, seed)
  math.randomseed(seed)
  local function spread(width) return (math.random() - 0.5) * width end
  local roll = seed % 2 * math.pi
  return { place = place, roll = roll, yaw = 0.8 + roll / 2 + spread(0.6),
           offset = vec3(spread(0.15), 0, spread(0.15)) }
end

---Lays a limp character down at the origin.
---@param t sinew.Test
---@param fall RisingFall
function rising.lay(t, fall)
  local blocks = {}
  local height = rising.PLACES[fall.place](blocks)
  local hero = stage.hero{ model = fall.model, feet = fall.feet ~= false, position = { 0, 30, 0 } }
  if not fall.model then hero:play("idle") end
  t:step()
  hero:ragdoll()
  hero.rotation = quat.axis_angle({ 0, 1, 0 }, fall.yaw) * quat.axis_angle({ 1, 0, 0 }, math.pi / 2)
    * quat.axis_angle({ 0, 1, 0 }, fall.roll)
  hero.position = hero.position + vec3(0, height, 0) + (fall.offset or vec3(0, 0, 0)) - hero:limbs()[1].position
  hero.velocity = blocks[1].body.velocity
  for _ = 1, 300 do
    t:step()
    if hero.settled then break end
  end
  if fall.load then
    add(blocks, { 0.5, 0.4, 0.5 }, hero:joint(hero.model.humanoid.chest) + vec3(0, 0.4, 0),
        { type = "dynamic", mass = fall.load })
    t:step(60)
  end
  return hero, blocks
end

---Drops a character, gets it up and measures that.
---@param t sinew.Test
---@param fall RisingFall
---@return RisingFigures
function rising.measure(t, fall)
  local hero, blocks = rising.lay(t, fall)
  local clips = fall.clips or { back = "get_up_back", front = "get_up_front" }
  local ground, joints = blocks[1].body, hero.model.humanoid
  local names = { joints.hand_l or joints.forearm_l, joints.hand_r or joints.forearm_r, joints.foot_l, joints.foot_r,
                  joints.head, joints.hips }
  local function place(name) return ground:to_local((hero:joint(name))) end
  local last, touched, slides = {}, {}, { 0, 0 }
  for i, name in ipairs(names) do last[i] = place(name) end
  local clip = hero.face_up and clips.back or clips.front
  local figures = { depth = 0, hover = 0, propped = 0, drag = 0, jump = 0, seconds = 0 }
  assert(hero:recover{ clip = clip }, "it found no room")
  local standing, tall = 0, hero.model:sample(clip, 10)[joints.head].position.y
  for tick = 1, 420 do
    if fall.each then fall.each(hero, tick, blocks) end
    t:step()
    local skin = tick % 4 == 0 and fall.skin ~= false and skin_of(hero)
    if skin then
      local gap = clearance(blocks, skin, math.huge)
      if gap > 0.04 then gap = exact_height(blocks, hero, gap) end
      figures.depth, figures.hover = math.max(figures.depth, -gap), math.max(figures.hover, gap)
    end
    for i, name in ipairs(names) do
      local now = place(name)
      figures.jump = math.max(figures.jump, now:distance(last[i]))
      if i <= 2 then
        local touches = clearance(blocks, { (hero:joint(name)) }, math.huge) < 0.06
        if touches and touched[i] then slides[i] = slides[i] + ((now - last[i]) * vec3(1, 0, 1)):length() end
        touched[i] = touches
      end
      last[i] = now
    end
    if skin and tick > 30 and (is_hand_down(blocks, skin, (hero:joint(names[1]))) or
                               is_hand_down(blocks, skin, (hero:joint(names[2])))) then
      figures.propped = figures.propped + 4 / 60
    end
    local rise = hero:joint(joints.head).y - hero.position.y
    if tick > 60 and rise > 0.8 * tall and not hero.is_ragdoll then standing = standing + 1 end
    figures.seconds = tick / 60
    if standing == 24 then break end
  end
  assert(standing == 24 and hero.grounded, hero.is_ragdoll and "it has fallen again" or "it does not stand")
  figures.drag = math.max(slides[1], slides[2])
  hero:destroy()
  for _, block in ipairs(blocks) do block.body:destroy() end
  return figures
end

return rising
