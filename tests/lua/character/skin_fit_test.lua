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
