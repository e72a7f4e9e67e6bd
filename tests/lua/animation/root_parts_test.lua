local rig = require("rig")
local vec3, quat = sinew.vec3, sinew.quat

local function yaw(angle) return quat.axis_angle({ 0, 1, 0 }, angle) end

---In a second the root goes 2 m along Z and 1 m up, and turns by 1 radian.
local function leap()
  return { tracks = { root = { times = { 0, 1 }, positions = { vec3(), vec3(0, 1, 2) },
                               rotations = { quat(), yaw(1) } } } }
end

local function shared_model(t, name)
  local path = (os.getenv("SINEW_SHARED") or "") .. "/models/" .. name
  local file = io.open(path) or t:skip("the shared models are absent")
  file:close()
  return sinew.model(path)
end

sinew.test("whichever parts move the character or stay in the pose, the body goes as authored", function(t)
  for bits = 0, 7 do
    local parts = { travel = bits & 1 > 0 or "pose", turn = bits & 2 > 0 or "pose", lift = bits & 4 > 0 or "pose" }
    local leaper = rig.character{ leap = leap() }
    leaper:play("leap", { loop = false, root_motion = parts })
    for tick = 1, 60 do
      t:step()
      local position, rotation = leaper:joint("root")
      t:near(position, vec3(0, 1, 2) * (tick / 60), 1e-3)
      t:near(rotation, yaw(tick / 60), 1e-3)
    end
    t:near(leaper.position, { 0, parts.lift == true and 1 or 0, parts.travel == true and 2 or 0 }, 1e-3)
    t:near(leaper.yaw, parts.turn == true and 1 or 0, 1e-3)
  end
end)

sinew.test("a discarded part is in neither the character nor its pose", function(t)
  local leaper = rig.character({ leap = leap() }, nil, { travel = false, lift = false })
  leaper:play("leap", { loop = false })
  t:step(60)
  t:near(leaper:joint("root"), vec3(), 1e-4)
  t:near(leaper.yaw, 1, 1e-4)
  t:equal(leaper.root_motion, { travel = false, turn = true, lift = false })
  leaper.root_motion = true
  t:equal(leaper.root_motion, true)
  t:fails(function() leaper.root_motion = { lift = "up" } end, 'true, false or "pose"')
  t:fails(function() leaper.root_motion = { trave = true } end, "travel")
end)

sinew.test("lift takes the place of gravity until its clip ends", function(t)
  sinew.physics.body{ type = "static", shape = sinew.physics.box(20, 1, 20), position = { 0, -0.5, 0 } }
  local leaper = sinew.character{ model = rig.model{ leap = leap() }, controller = { radius = 0.3, height = 1.8 } }
  t:step(2)
  leaper:play("leap", { loop = false, root_motion = { lift = true } })
  t:step(60)
  t:near(leaper.position, { 0, 1, 2 }, 2e-3)
  t:step(60)
  t:near(leaper.position.y, 0, 2e-3)
end)

sinew.test("without a root joint, lift is that of the lowest foot", function(t)
  local times = { 0, 0.5, 1 }
  local function foot(x) return { times = times, positions = { { x, -1, 0 }, { x, -0.6, 0 }, { x, -1, 0 } } } end
  local jumper = sinew.character{ controller = false, root_motion = { lift = true },
                                  model = rig.biped{ jump = { tracks = {
    hips = { times = times, positions = { { 0, 1, 0 }, { 0, 0.6, 0 }, { 0, 1.8, 0 } } },
    foot_l = foot(0.1), foot_r = foot(-0.1) } } } }
  jumper:play("jump", { loop = false })
  t:step(30)
  t:near({ jumper.position.y, jumper:joint("hips").y }, { 0, 0.6 }, 1e-3, "crouching")
  t:step(30)
  t:near({ jumper.position.y, jumper:joint("hips").y }, { 0.8, 1.8 }, 1e-3, "in the air")
end)

sinew.test("without root motion a spin spins, and a stance keeps its angle", function(t)
  local knight = sinew.character{ model = shared_model(t, "kaykit_knight.glb"), controller = false }
  local function heading()
    local forward = select(2, knight:joint("root")) * vec3(0, 0, 1)
    return math.deg(math.atan(forward.x, forward.z))
  end
  knight:play("2H_Melee_Attack_Spinning")
  t:step(10)
  t:near(heading(), -90, 1)
  t:step(20)
  t:near(heading(), 90, 1)
  knight:play("2H_Ranged_Aiming", { fade = 0 })
  t:step(60)
  t:near(heading(), -25, 0.5)
  t:equal(knight.yaw, 0)
end)

sinew.test("without root motion a whole turn stays in the pose, and a change of heading does not", function(t)
  local spin = { times = {}, rotations = {} }
  for key = 0, 8 do spin.times[key + 1], spin.rotations[key + 1] = key / 8, yaw(key * math.pi / 4) end
  local dancer = rig.character{ spin = { tracks = { root = spin } }, turn = rig.travel(1, 0, math.pi / 2) }
  dancer:play("spin")
  t:step(15)
  t:near(select(2, dancer:joint("root")), yaw(math.pi / 2), 1e-3)
  dancer:play("turn", { fade = 0 })
  t:step(30)
  t:near(select(2, dancer:joint("root")), quat(), 1e-3)
end)

sinew.test("travel goes where the clip has it, whatever becomes of the turn and the lift", function(t)
  local track = { times = { 0, 0.5, 1 }, positions = { { 0, 0, 0 }, { 0.5, 0.5, 1 }, { 1, 1, 2 } },
                  rotations = { quat(), yaw(math.pi / 4), yaw(math.pi / 2) } }
  local model = sinew.model{ joints = { { name = "root" }, { name = "top", parent = "root", position = { 0, 1, 0 } } },
                             clips = { go = { tracks = { root = track } } } }
  local choices = { true, false, "pose" }
  for case = 0, 26 do
    local travel, turn, lift = choices[case % 3 + 1], choices[case // 3 % 3 + 1], choices[case // 9 + 1]
    local what = ("travel %s, turn %s, lift %s"):format(travel, turn, lift)
    local hero = sinew.character{ model = model, controller = false }
    hero:play("go", { loop = false, root_motion = { travel = travel, turn = turn, lift = lift } })
    t:step(70)
    local position, rotation = hero:joint("root")
    t:near(hero.position, vec3(1, 0, 2) * (travel == true and 1 or 0) + vec3(0, lift == true and 1 or 0, 0), 0.01, what)
    t:near(position, vec3(1, 0, 2) * (travel and 1 or 0) + vec3(0, lift and 1 or 0, 0), 0.01, what)
    t:near(hero.yaw, turn == true and math.pi / 2 or 0, 0.01, what)
    t:near(rotation:angle_to(yaw(turn and math.pi / 2 or 0)), 0, 0.01, what)
    hero:destroy()
  end
end)
