local vec3, quat = sinew.vec3, sinew.quat

local ZERO = { 0, 0, 0 }

local function still(weight) return { times = { 0, 1 }, weights = { weight, weight } } end

local function ramp(from, to) return { times = { 0, 1 }, weights = { from, to } } end

-- A face on a joint that "nod" turns, and lashes that are not skinned and share its blink.
local function figure(machine)
  local positions, triangles = { { 0, 1, 0 }, { 1, 1, 0 }, { 0, 2, 0 } }, { { 1, 2, 3 } }
  local turned = quat.axis_angle({ 0, 1, 0 }, math.pi / 2)
  local model = sinew.model{
    joints = { { name = "body" }, { name = "head", parent = "body" }, { name = "arm", parent = "body" } },
    meshes = {
      { name = "face", positions = positions, triangles = triangles, joint = "head",
        morphs = { smile = { { 2, 0, 0 }, ZERO, ZERO }, blink = { { 0, 0, 1 }, ZERO, ZERO } } },
      { name = "lashes", positions = positions, triangles = triangles,
        morphs = { blink = { ZERO, ZERO, { 0, -1, 0 } } } },
    },
    clips = {
      rest = { duration = 1 },
      nod = { tracks = { head = { times = { 0, 1 }, rotations = { turned, turned } } } },
      grin = { morphs = { smile = still(1) } },
      smirk = { morphs = { smile = still(0.2) } },
      widen = { morphs = { smile = ramp(0.25, 0.75) } },
      close = { morphs = { blink = ramp(0, 1) } },
    },
  }
  machine = machine and sinew.state_machine("face", machine)
  return sinew.character{ model = model, controller = false, machine = machine }
end

sinew.test("set_morph moves every mesh with that name at once, before skinning", function(t)
  local hero = figure()
  t:equal(hero.model.morphs, { "blink", "smile" })
  hero:play("nod", { root_motion = { turn = "pose" } })
  t:step()
  hero.position, hero.scale = vec3(10, 0, 0), 2
  hero:set_morph("smile", 0.5)
  hero:set_morph("blink", -0.25)
  local points = hero:triangles()
  t:near(points[1], vec3(10, 0, 0) + vec3(-0.25, 1, -1) * 2, 1e-4)
  t:near(points[6], vec3(10, 2 * 2.25, 0), 1e-5)
end)

sinew.test("a held weight wins over the clips until it is given back", function(t)
  local hero = figure()
  hero:play("close")
  hero:set_morph("blink", 0)
  t:step(30)
  t:equal(hero:morph("blink"), 0)
  hero:set_morph("blink", nil)
  t:near(hero:morph("blink"), 0.5, 1e-6)
  t:step(45)
  t:near(hero:morph("blink"), 0.25, 1e-5, "it loops")
end)

for _, mode in ipairs{ "crossfade", "inertial" } do
  sinew.test(("a fade (%s) is half way at half its time, and ends at the default"):format(mode), function(t)
    local hero = figure()
    hero:play("grin")
    t:step()
    hero:play("rest", { fade = 0.5, mode = mode })
    t:step(15)
    t:near(hero:morph("smile"), 0.5, 1e-5)
    t:step(16)
    t:equal(hero:morph("smile"), 0)
  end)
end

sinew.test("however often fades are interrupted, a weight never jumps", function(t)
  local hero, clips = figure(), { "grin", "smirk", "rest" }
  hero:play("grin")
  t:step()
  local last = hero:morph("smile")
  for _ = 1, 60 do
    hero:play(clips[math.random(#clips)], { fade = 2, mode = math.random() < 0.5 and "inertial" or nil })
    t:near(hero:morph("smile"), last, 0)
    for _ = 1, math.random(3) do
      t:step()
      -- No more than four fades run at once, and none is steeper than 1.5 over its time.
      t:near(hero:morph("smile"), last, 4 * 1.5 / 120)
      last = hero:morph("smile")
    end
  end
end)

sinew.test("a blend space weighs its clips' morphs as it does their poses", function(t)
  local hero = figure{ params = { joy = 0.25 },
                       states = { mood = { blend = { by = "joy", { 0, "smirk" }, { 1, "grin" } } } } }
  t:step()
  t:near(hero:morph("smile"), 0.75 * 0.2 + 0.25 * 1, 1e-6)
end)

sinew.test("a layer changes only the morphs that its clips animate, by its weight", function(t)
  local hero = figure{ states = { grin = { clip = "grin" } }, layers = {
    { "eyes", mask = "arm", states = { close = { clip = "close" } } },
    { "mouth", weight = 0, states = { smirk = { clip = "smirk" } } },
  } }
  t:step(30)
  t:near({ hero:morph("smile"), hero:morph("blink") }, { 1, 0.5 }, 1e-6)
  hero:layer("mouth").weight = 0.5
  t:step(15)
  t:near({ hero:morph("smile"), hero:morph("blink") }, { 0.6, 0.75 }, 1e-6)
end)

sinew.test("an additive layer adds the change since its clip's start, or all of a still one", function(t)
  local hero = figure{ states = { smirk = { clip = "smirk" } }, layers = {
    { "moving", additive = true, states = { widen = { clip = "widen" } } },
    { "still", additive = true, weight = 0.5, states = { grin = { clip = "grin" } } },
  } }
  t:step(30)
  t:near(hero:morph("smile"), 0.2 + 0.25 + 0.5, 1e-6)
end)

sinew.test("a mirrored clip swaps the morphs that are named for a side", function(t)
  local opposites = { ["brow1.L"] = "brow1.R", ["brow2.L"] = "brow2.R", eyeBlinkRight = "eyeBlinkLeft", jaw = "jaw",
                      lone_l = "lone_l" }
  local mesh, tracks = { positions = { ZERO, { 1, 0, 0 }, { 0, 1, 0 } }, triangles = { { 1, 2, 3 } }, morphs = {} }, {}
  for name, opposite in pairs(opposites) do
    mesh.morphs[name], mesh.morphs[opposite], tracks[name] = mesh.positions, mesh.positions, still(math.random())
  end
  local model = sinew.model{ meshes = { mesh }, clips = { wink = { morphs = tracks } } }
  local face = sinew.character{ model = model, controller = false }
  face:play("wink", { mirror = true })
  t:step()
  for name, opposite in pairs(opposites) do
    t:near(face:morph(opposite), tracks[name].weights[1], 1e-6, name)
    if name ~= opposite then t:equal(face:morph(name), 0) end
  end
end)

sinew.test("a wrong name or weight is an error that says so", function(t)
  local hero = figure()
  t:fails(function() hero:set_morph("smiel", 1) end, '"smiel" is not a morph of the model (did you mean "smile"?)')
  t:fails(function() hero:morph("Blink") end, 'did you mean "blink"?')
  t:fails(function() hero:set_morph("smile", 0 / 0) end, "weight")
  t:fails(function() hero:set_morph("smile") end, "weight")
  t:fails(function() sinew.character{ model = require("sinew.mannequin") }:set_morph("smile", 1) end, "has no morphs")
  local mesh = { positions = { ZERO, ZERO, ZERO }, triangles = { { 1, 2, 3 } }, morphs = { smile = { ZERO } } }
  t:fails(function() sinew.model{ meshes = { mesh } } end, 'meshes[1]: morph "smile"')
  mesh.morphs.smile = mesh.positions
  t:fails(function() sinew.model{ meshes = { mesh }, clips = { a = { morphs = { smil = still(1) } } } } end,
          'clip "a": "smil" is not a morph of any mesh (did you mean "smile"?)')
end)
