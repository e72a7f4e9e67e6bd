-- Automatic ragdolls on every skinned character among the shared models, and on skeletons with no mesh.
local stage = require("stage")
local at_most, at_least = stage.at_most, stage.at_least

local PUSHES, AT_ONCE = 6, 3

local RIGS = {
  { name = "the mannequin" },
  { file = "quaternius_mannequin.gltf" },
  { file = "kaykit_knight.glb" },
  { file = "quaternius_platformer.glb" },
  { file = "quaternius_man.fbx" },
  { file = "khronos_cesium_man.glb" },
  { file = "khronos_fox_armature_0.01.glb" },
  { file = "pab_mesh.fbx" },
  { file = "pab_locomotions.fbx" },
  { file = "cmu_02_01_walk.bvh", scale = 0.056444 },
}

local function model_of(t, rig)
  return rig.file and stage.shared_model(t, rig.file, { scale = rig.scale }) or require("sinew.mannequin")
end

local function find_clip(model, word)
  for _, clip in ipairs(model.clips) do
    if clip:lower():find(word) then return clip end
  end
  return model.clips[1]
end

local function place_of(i) return { i % 7 * 20 - 60, 0, i // 7 * 20 - 60 } end

for _, rig in ipairs(RIGS) do
  local name = rig.name or rig.file

  sinew.test(name .. " gets limbs that weigh what it does, start in its pose and sleep within 10 s", function(t)
    stage.floor()
    local model = model_of(t, rig)
    local hero, mass, is_limb = stage.hero{ model = model }, 0, {}
    if model.clips[1] then hero:play(find_clip(model, "walk")) end
    t:step(20)
    hero.animation_speed = 0
    t:step(2)
    hero:ragdoll{ gravity_delay = 0.02 }
    for _, limb in ipairs(hero:limbs()) do mass, is_limb[limb.bone] = mass + limb.mass, true end
    t:near(mass, 70, 0.01)
    t:near(#hero:limbs(), 14.5, 3.5, "the number of limbs")
    local before = stage.positions(hero)
    t:step()
    at_most(stage.farthest_move(before, stage.positions(hero)), 0.015 * hero.height, "the first tick's move")
    stage.wait(t, 10, "falling asleep", function() return not hero:limbs()[1].awake end)
    for _, limb in ipairs(hero:limbs()) do at_most(limb.position.y, 0.5 * hero.height, limb.bone .. "'s height") end
    for _, node in ipairs(model:nodes()) do
      if is_limb[node.name] and is_limb[node.parent] then
        local length = before[node.name]:distance(before[node.parent])
        t:near(hero:joint(node.name):distance((hero:joint(node.parent))), length, 1e-4, node.name .. "'s bone")
      end
    end
  end)

  sinew.test(name .. " falls, sleeps within 10 s and gets up, after " .. PUSHES .. " pushes", function(t)
    stage.floor()
    local model, heroes = model_of(t, rig), {}
    for i = 1, AT_ONCE do
      heroes[i] = stage.hero{ model = model, position = place_of(i), feet = true }
      if model.clips[1] then heroes[i]:play(find_clip(model, "idle")) end
    end
    local height = heroes[1].height
    for done = 0, PUSHES - 1, AT_ONCE do
      t:step(20)
      local limbs, energies = {}, {}
      for i, hero in ipairs(heroes) do
        limbs[i] = stage.push(hero, done + i, PUSHES)
        energies[i] = stage.energy(limbs[i])
      end
      stage.wait(t, 10, "falling asleep", function()
        local is_any_awake = false
        for i, hero in ipairs(heroes) do
          is_any_awake = is_any_awake or limbs[i][1].awake
          if sinew.tick() % 6 == 0 and limbs[i][1].awake then
            at_most(stage.energy(limbs[i]), 1.02 * energies[i], "its energy")
            for _, limb in ipairs(limbs[i]) do at_least(limb.position.y, 0, "a limb's height") end
            at_most(stage.fastest_limb(hero), 20 * math.sqrt(height / 1.8), "a limb's speed")
          end
        end
        return not is_any_awake
      end)
      for _, hero in ipairs(heroes) do assert(hero.settled and hero:recover{ fade = 0.3 }, "there is room") end
      t:step(20)
      for i, hero in ipairs(heroes) do
        assert(hero.grounded)
        t:near(hero.position.y, 0, 1e-3 * height)
        hero.position = place_of(i)
      end
    end
  end)
end

sinew.test("a chain with no legs says so, and still falls", function(t)
  local joints = {}
  for i = 1, 6 do
    joints[i] = { name = "link" .. i, parent = joints[i - 1] and joints[i - 1].name, position = { 0, 0.3, 0 } }
  end
  local model = sinew.model{ joints = joints }
  t:fails(function() stage.hero{ model = model, feet = true } end, "feet = { legs =")
  stage.floor()
  local snake = stage.hero{ model = model }
  snake:ragdoll()
  snake:apply_impulse({ 30, 0, 0 }, (snake:joint("link6")))
  stage.wait(t, 6, "settling", function() return snake.settled end)
  at_most(snake:joint("link6").y, 0.3, "its top")
end)
