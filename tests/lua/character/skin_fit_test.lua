-- Each kind of rig keeps its skin on the ground, with no set-up.
local figures, fit, stage = require("figures"), require("skin_fit"), require("stage")

local RIGIFY_SPINE = { hips = "spine", spine = "spine.001", chest = "spine.003", neck = "spine.004",
                       head = "spine.006" }
local MIXAMO = { hips = "Hips", spine = "Spine", chest = "Spine2", neck = "Neck", head = "Head", upper_arm = "Arm",
                 forearm = "ForeArm", hand = "Hand", thigh = "UpLeg", shin = "Leg", foot = "Foot", toe = "ToeBase" }

local function rigify(role, side) return "DEF-" .. (RIGIFY_SPINE[role] or role .. "." .. side) end

local function mixamo(role, side) return "mixamorig:" .. (({ L = "Left", R = "Right" })[side] or "") .. MIXAMO[role] end

for _, kind in ipairs{
  { "Rigify's deform bones", { name = rigify, loose = { upper_arm = true, thigh = true } } },
  { "IK feet under the root", { loose = { foot = true }, toes = false } },
  { "a large head and hands", { head = 0.3, hand = 0.14 } },
  { "sides named as a viewer sees them", { is_mirrored = true } },
  { "a rest pose that is centred on the origin", { name = mixamo, is_centred = true } },
  { "feet that hang from controls", { controls = true } },
} do
  sinew.test(kind[1], function(t)
    local model = fit.prepare(figures.humanoid(kind[2]))
    t:equal(model.warnings, {})
    fit.check(fit.survey(t, model))
  end)
end

-- A boot that is longer than a tread rests on the edge between its vertices, so they say only that it is not sunk.
sinew.test("large boots with no toes", function(t)
  for _, result in ipairs(fit.survey(t, fit.prepare(figures.humanoid{ boot = 1.4, toes = false }))) do
    stage.at_least(result.range.low, -result.limit, result.name)
    if not result.name:find("stairs") then stage.at_most(result.range.high, result.limit, result.name) end
  end
end)

sinew.test("an animal with IK paws", function(t)
  local model = sinew.model(figures.quadruped())
  t:near(model:velocity("trot"), sinew.vec3(0, 0, figures.TROT_SPEED), 0.02)
  fit.check(fit.survey(t, model, "trot"))
end)

sinew.test("its paws stay on its legs when it falls", function(t)
  stage.floor()
  local hero = stage.hero{ model = sinew.model(figures.quadruped()) }
  local length = hero:joint("paw_front.L"):distance((hero:joint("lower_front.L")))
  stage.push(hero)
  t:step(90)
  stage.at_most(hero:joint("body").y, 0.6, "its back's height")
  t:near(hero:joint("paw_front.L"):distance((hero:joint("lower_front.L"))), length, 0.01)
end)

sinew.test("a clip goes between rigs with the same names and other legs", function(t)
  local lender = fit.prepare(figures.humanoid{ name = mixamo })
  local model = sinew.model(figures.humanoid{ name = mixamo, legs = 0.8, boot = 1.4 }, { clips = { lender } })
  local range = fit.walk(t, model, "borrowed_walk", "flat", { feet = false })
  t:near({ range.low, range.high }, { 0, 0 }, 0.02)
end)

sinew.test("hands that hang to the floor stay out of a slope and of stairs", function(t)
  local model = fit.prepare(figures.humanoid{ legs = 0.7, hand = 0.17 })
  for _, ground in ipairs{ "slope", "stairs" } do
    stage.at_least(fit.walk(t, model, "borrowed_walk", ground).low, -0.03, "its lowest skin on " .. ground)
  end
end)

sinew.test("the mannequin", function(t)
  fit.check(fit.survey(t, fit.prepare(require("sinew.mannequin"))))
end)

sinew.test("long boots stay out of a ramp as they step onto it, at any phase of the stride", function(t)
  local model = fit.prepare(figures.humanoid{ boot = 1.4 })
  fit.build("flat")
  fit.build("slope")
  for phase = 0, 5 do
    local hero = stage.hero{ model = model, feet = true, position = { 2 * phase, 0, -0.8 - 0.11 * phase } }
    hero:play("borrowed_walk")
    stage.walk(t, hero, model:velocity("borrowed_walk"), 80, function()
      for _, point in ipairs(hero:skin_points()) do
        stage.at_least(math.min(fit.CLEARANCES.flat(point), fit.CLEARANCES.slope(point)), -0.03, "its skin's height")
      end
    end)
  end
end)

---Steps that rise towards +Z, as one mesh.
local function stairs_mesh(rise, run)
  local points, triangles = {}, {}
  for corner = 0, 80 do
    for x = -2, 2, 4 do table.insert(points, { x, (corner + 1) // 2 * rise, corner // 2 * run }) end
  end
  for i = 1, #points - 3, 2 do
    table.insert(triangles, { i, i + 2, i + 1 })
    table.insert(triangles, { i + 1, i + 2, i + 3 })
  end
  sinew.physics.body{ type = "static", shape = sinew.physics.mesh(points, triangles) }
end

for _, step in ipairs{ { 0.13, 0.36 }, { 0.16, 0.31 }, { 0.19, 0.27 } } do
  local rise, run = table.unpack(step)
  sinew.test(("down a mesh of steps of %g by %g m, a foot is always on a tread"):format(rise, run), function(t)
    stairs_mesh(rise, run)
    local model = fit.prepare(figures.humanoid{ legs = 0.9 })
    local hero = stage.hero{ model = model, feet = true, yaw = math.pi, position = { 0, 31 * rise, 30.5 * run } }
    hero:play("borrowed_walk")
    stage.walk(t, hero, -model:velocity("borrowed_walk"), 240, function(tick)
      local lowest = math.huge
      for _, point in ipairs(hero:skin_points()) do
        lowest = math.min(lowest, point.y - (point.z // run + 1) * rise)
      end
      if tick > 30 then stage.at_most(lowest, 0.03, "its lowest skin") end
    end)
  end)
end

sinew.test("a cartoon that crouches keeps a capsule that holds its head", function(t)
  stage.floor()
  local locomotion = require("sinew.locomotion")
  local model = sinew.model(figures.humanoid{ legs = 0.4, head = 0.3 }, { clips = { require("sinew.mannequin") } })
  local hero = sinew.character{ model = model, machine = locomotion.machine("cartoon") }
  local legs, top = locomotion.new(hero), 0
  for _ = 1, 40 do
    legs:update(1 / 60, { crouch = true })
    t:step()
  end
  for _, point in ipairs(hero:skin_points()) do top = math.max(top, point.y) end
  t:near(hero.crouch, top, 0.08) -- the corner of its bowed head is not counted
end)
