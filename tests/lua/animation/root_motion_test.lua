local rig = require("rig")

for _, speed in ipairs{ 1, -1, 100, -100 } do
  sinew.test("a looping clip covers the same ground on every tick at speed " .. speed, function(t)
    local walker = rig.character({ walk = rig.travel(0.73, 1.46) }, nil, true)
    walker:play("walk", { speed = speed })
    for _ = 1, 600 // math.abs(speed) do
      local before = walker.position.z
      t:step()
      t:near(walker.position.z - before, 2 * speed / 60, 1e-4)
      t:near(walker:joint("root"), walker.position, 1e-4)
    end
    t:near(walker.position, { 0, 0, speed > 0 and 20 or -20 }, 0.002)
  end)
end

for _, rate in ipairs{ 15, 60, 144 } do
  sinew.test("a clip played once travels and turns exactly at " .. rate .. " Hz", function(t)
    sinew.config{ tick_rate = rate }
    local dodger = rig.character({ dodge = rig.travel(0.71, 2, math.pi / 2) }, nil, true)
    dodger:play("dodge", { loop = false })
    t:step(rate)
    t:near(dodger.position, { 0, 0, 2 }, 0.001)
    t:near(math.deg(dodger.yaw), 90, 0.01)
  end)

  for _, mode in ipairs{ "crossfade", "inertial" } do
    sinew.test(("a fade covers the mean of two speeds at %d Hz (%s)"):format(rate, mode), function(t)
      sinew.config{ tick_rate = rate }
      local walker = rig.character({ walk = rig.travel(1, 1), run = rig.travel(0.7, 3.5) }, nil, true)
      walker:play("walk")
      t:step(rate)
      walker:play("run", { fade = 0.37, mode = mode })
      t:step(rate)
      t:near(walker.position.z, 1 + 0.37 * 3 + 0.63 * 5, 0.001)
    end)
  end
end

sinew.test("four loops of a quarter turn walk round a square", function(t)
  local walker = rig.character({ corner = rig.travel(0.5, 1, math.pi / 2) }, nil, true)
  walker:play("corner")
  t:step(60)
  t:near(walker.position, { 1, 0, 1 }, 0.001)
  t:step(60)
  t:near(walker.position, { 0, 0, 0 }, 0.001)
end)

sinew.test("a blend covers its mean stride in its mean cycle", function(t)
  local walker = rig.character({ walk = rig.travel(1, 1.4), run = rig.travel(0.8, 3.2) }, {
    params = { pace = 0.5 }, states = { move = { blend = { by = "pace", { 0, "walk" }, { 1, "run" } } } } }, true)
  t:step(540)
  t:near(walker.position.z, 10 * 2.3, 0.002)
end)

sinew.test("without root motion a clip plays in place, unless its state asks for it", function(t)
  local walker = rig.character({ walk = rig.travel(1, 2, 1), roll = rig.travel(1, 3) }, {
    start = "walk", states = { walk = { clip = "walk" }, roll = { clip = "roll", root_motion = true, loop = false } },
    transitions = { { from = "walk", to = "roll", window = { 0.5, 1 }, fade = 0 } } })
  t:step(30)
  local position, rotation = walker:joint("root")
  t:near(position, { 0, 0, 0 }, 1e-5)
  t:near(rotation, sinew.quat(), 1e-5)
  t:step(90)
  t:near(walker.position, { 0, 0, 3 }, 1e-4)
end)

sinew.test("a captured walk goes 1.425 m a cycle", function(t)
  local path = (os.getenv("SINEW_SHARED") or "") .. "/models/pab_locomotions.fbx"
  local file = io.open(path) or t:skip("the shared models are absent")
  file:close()
  local model = sinew.model(path)
  local walker = sinew.character{ model = model, controller = false, root_motion = true }
  walker:play("walk", { speed = model:duration("walk") })
  t:step(600)
  t:near(walker.position:length() / 10, 1.425, 0.002)
end)

sinew.test("feet are found whatever else their names happen to spell", function(t)
  local walk, joints, tracks = rig.gait(1, 0), { { name = "hips", position = { 0, 1, 0 } } }, {}
  for side, name in pairs{ foot_l = "Viking_Foot_L", foot_r = "Viking_Foot_R" } do
    table.insert(joints, { name = name, parent = "hips", position = walk.tracks[side].positions[1] })
    tracks[name] = walk.tracks[side]
  end
  local model = sinew.model{ joints = joints, clips = { walk = { tracks = tracks } } }
  t:near(model:velocity("walk"), sinew.vec3(0, 0, 1.2), 1e-3, "a planted foot goes back 0.6 m in half a second")
end)
