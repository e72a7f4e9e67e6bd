local pushes, stage = require("pushes"), require("stage")
local at_most, at_least = stage.at_most, stage.at_least

---@param options PushOptions
local function survives(t, options)
  local trials = pushes.run(t, options)
  for side, trial in ipairs(trials) do
    assert(trial.over and not trial.fell, ("it did not keep its feet on side %d"):format(side))
    at_most(trial.steps, 5, "the number of steps")
  end
  return trials
end

---@param model? sinew.Model
local function meets_the_table(t, model)
  stage.floor()
  for _, trial in ipairs(survives(t, { model = model, impulse = 30 })) do
    t:equal(trial.steps, 0)
    at_least(trial.sway, 0.04, "the sway of the head")
  end
  for _, speed in ipairs{ 0, 1.4 } do
    for _, trial in ipairs(survives(t, { model = model, impulse = 120, speed = speed })) do
      at_least(trial.steps, 1, "the number of steps")
      at_most(trial.slide, 0.03, "the slide of a foot")
      t:equal(trial.flight, 0)
      at_least(trial.gap, 0.05, "the gap between the bones of its legs")
    end
  end
  for side, trial in ipairs(pushes.run(t, { model = model, impulse = 400 })) do
    assert(trial.fell and trial.over, "400 N s did not put it down")
    if side <= 3 or side >= 7 then t:equal(trial.first, "arm") end
  end
end

sinew.test("the mannequin sways at 30 N s, steps at 120 and falls on its hands at 400", meets_the_table)

local YAWS = { ["quaternius_mannequin.gltf"] = 0, ["quaternius_man.fbx"] = 0, ["khronos_cesium_man.glb"] = -90 }
for name, yaw in pairs(YAWS) do
  sinew.test(name .. " does as the mannequin does", function(t)
    local model = stage.shared_model(t, name, { yaw = math.rad(yaw) })
    meets_the_table(t, sinew.model(model, { scale = 1.8 / model.size.y,
                                            clips = { { require("sinew.mannequin"), only = { "idle", "walk" } } } }))
  end)
end

sinew.test("with no assist the mannequin keeps its feet at 70 N s", function(t)
  stage.floor()
  for _, trial in ipairs(pushes.run(t, { impulse = 70, assist = 0 })) do assert(trial.over and not trial.fell) end
end)

sinew.test("a runner runs on after 70 N s", function(t)
  stage.floor()
  survives(t, { impulse = 70, speed = 4.5 })
end)
