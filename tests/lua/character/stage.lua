-- Scenery and measurements that the character tests share.
local physics, vec3, quat = sinew.physics, sinew.vec3, sinew.quat

local stage = {}

stage.LIMBS = { "hips", "spine", "chest", "head", "upper_arm_l", "forearm_l", "hand_l", "upper_arm_r", "forearm_r",
                "hand_r", "thigh_l", "shin_l", "foot_l", "thigh_r", "shin_r", "foot_r" }

function stage.block(size, position, rotation)
  return physics.body{ type = "static", shape = physics.box(size[1], size[2], size[3]), position = position,
                       rotation = rotation }
end

function stage.floor()
  return stage.block({ 200, 1, 200 }, { 0, -0.5, 0 })
end

---A plane through the origin that rises towards +Z. Returns its normal.
function stage.slope(degrees)
  local tilt = quat.axis_angle({ 1, 0, 0 }, -math.rad(degrees))
  stage.block({ 100, 1, 100 }, tilt * vec3(0, -0.5, 0), tilt)
  return tilt * vec3(0, 1, 0)
end

---Steps that rise towards +Z from z = 0, and a landing. Returns the height of the ground as a function of z.
function stage.stairs(count, rise, run)
  for i = 1, count do
    local depth = 30 - (i - 1) * run
    stage.block({ 60, rise, depth }, { 0, (i - 0.5) * rise, 30 - depth / 2 })
  end
  return function(z) return math.max(0, math.min(count, z // run + 1)) * rise end
end

function stage.hero(options)
  options = options or {}
  options.model = options.model or require("sinew.mannequin")
  return sinew.character(options)
end

---The machine of the manual's first game.
function stage.machine()
  return sinew.state_machine("hero", {
    params = { speed = 0 },
    start = "move",
    states = {
      move = { blend = { by = "speed", { 0, "idle" }, { 1.4, "walk" }, { 4.5, "run" } } },
      down = { ragdoll = { strength = 0 } },
      get_up = { get_up = { face_up = "get_up_back", face_down = "get_up_front" } },
    },
    transitions = {
      { from = "*", to = "down", trigger = "knocked_out" },
      { from = "down", to = "get_up", when = function(self) return self.settled end, fade = 0.4 },
      { from = "get_up", to = "move", at_end = true },
    },
  })
end

---Moves for a number of ticks, and calls `each` after every one.
function stage.walk(t, hero, velocity, ticks, each)
  for tick = 1, ticks do
    hero:move(velocity)
    t:step()
    if each then each(tick) end
  end
end

---Steps until `done`, and returns the seconds that it took.
function stage.wait(t, seconds, what, done)
  local start = sinew.time()
  while not done() do
    assert(sinew.time() - start <= seconds, ("%s took over %g s"):format(what, seconds))
    t:step()
  end
  return sinew.time() - start
end

---Makes it limp and gives a limb a random blow, in proportion to its size. Returns the limbs. Blows that are numbered
---from 1 to `count` cover the range of force evenly and come from all round, so that few are needed.
function stage.push(hero, index, count)
  index, count = index or 1, count or 1
  local size, golden_ratio = math.sqrt(hero.height / 1.8), 0.618
  local heading = ((index - 1) * golden_ratio + math.random() / count) * 2 * math.pi
  hero:ragdoll()
  local limbs = hero:limbs()
  local way = vec3(math.sin(heading), math.random() * 0.6, math.cos(heading))
  local force = 50 + (index - 1 + math.random()) / count * 300
  hero:apply_impulse(way * force * size, limbs[math.random(#limbs)].position)
  return limbs
end

function stage.positions(hero, joints)
  local positions = {}
  for _, joint in ipairs(joints or hero.model.joints) do positions[joint] = hero:joint(joint) end
  return positions
end

function stage.farthest_move(before, after)
  local farthest = 0
  for joint, position in pairs(before) do farthest = math.max(farthest, position:distance(after[joint])) end
  return farthest
end

function stage.fastest_limb(hero)
  local fastest = 0
  for _, limb in ipairs(hero:limbs()) do fastest = math.max(fastest, limb.velocity:length()) end
  return fastest
end

---Joules of height, travel and spin.
function stage.energy(limbs)
  local energy = 0
  for _, limb in ipairs(limbs) do
    local velocity, spin, inertia = limb.velocity, limb.angular_velocity, limb.inertia
    energy = energy + limb.mass * (9.81 * limb.center_of_mass.y + velocity:dot(velocity) / 2) +
             spin:dot(inertia[1] * spin.x + inertia[2] * spin.y + inertia[3] * spin.z) / 2
  end
  return energy
end

function stage.at_most(value, limit, what)
  if value > limit or value ~= value then error(("%s is %.4g, over %.4g"):format(what, value, limit), 2) end
end

function stage.at_least(value, limit, what)
  if value < limit or value ~= value then error(("%s is %.4g, under %.4g"):format(what, value, limit), 2) end
end

---Skips the test when the shared models are absent.
function stage.shared_model(t, name, options)
  local path = (os.getenv("SINEW_SHARED") or "") .. "/models/" .. name
  local file = io.open(path)
  if not file then return t:skip("the shared models are absent") end
  file:close()
  return sinew.model(path, options)
end

return stage
