local rig = require("rig")
local vec3, quat = sinew.vec3, sinew.quat

local function image(point) return vec3(-point.x, point.y, point.z) end

local function other_side(name)
  return (name:gsub("([_.])([lr])$", function(mark, side) return mark .. (side == "l" and "r" or "l") end))
end

local function check_images(t, model, clip, joints, tolerance, options)
  local pair = {}
  for i = 1, 2 do
    pair[i] = sinew.character{ model = model, controller = false, root_motion = true }
    pair[i]:play(clip, { mirror = i == 2 })
  end
  for _ = 1, 12 do
    t:step(7)
    for _, name in ipairs(joints) do
      t:near(pair[2]:joint((options and options.partner or other_side)(name)), image(pair[1]:joint(name)),
             tolerance, clip .. ", " .. name)
    end
    t:near(pair[2].yaw, -pair[1].yaw, 1e-4)
  end
end

local function spread() return 2 * math.random() - 1 end
local function any_rotation() return quat.axis_angle(vec3(spread(), spread(), spread()), 3 * spread()) end

---A symmetric body whose every joint has axes of its own, and a clip that moves them all.
local function random_rig(name_of, right_scale)
  local joints, tracks, frames, names = {}, {}, {}, {}
  local function add(name, parent, place, scale)
    local above = frames[parent] or { place = vec3(), rotation = quat(), sign = 1 }
    local rotation = any_rotation()
    frames[name] = { place = place, rotation = above.rotation * rotation, sign = above.sign * (scale or 1) }
    local position = above.rotation:inverse() * (place - above.place) * above.sign
    joints[#joints + 1] = { name = name, parent = parent, position = position, rotation = rotation,
                            scale = vec3(1, 1, 1) * (scale or 1) }
    tracks[name] = { times = { 0, 2 },
                     rotations = { rotation, rotation * quat.axis_angle(vec3(spread(), spread(), 1), 0.6) },
                     positions = { position, position + vec3(spread(), spread(), spread()) * 0.3 } }
    names[#names + 1] = name
  end
  add("root", nil, vec3())
  add("chest", "root", vec3(0, 1, 0.1))
  for side, x in ipairs{ 1, -1 } do
    for i = 1, 3 do
      add(name_of(side, i), i > 1 and name_of(side, i - 1) or "chest", vec3(0.3 * i * x, 1 + 0.1 * i * i, 0),
          side == 2 and i == 1 and right_scale or nil)
    end
  end
  return sinew.model{ joints = joints, clips = { move = { tracks = tracks } } }, names
end

sinew.test("a mirrored clip is the mirror image, whatever axes and names the joints have", function(t)
  math.randomseed(4)
  for trial = 1, 9 do
    local function name_of(side, i)
      return trial % 3 > 0 and "arm" .. i .. ({ "_l", "_r" })[side] or "bone" .. side .. i
    end
    local function partner(name)
      return (other_side(name):gsub("^bone(%d)", function(side) return "bone" .. 3 - tonumber(side) end))
    end
    local model, names = random_rig(name_of, trial % 2 == 0 and -1 or nil)
    check_images(t, model, "move", names, 1e-3, { partner = partner })
  end
end)

sinew.test("the mannequin's clips mirror", function(t)
  for _, clip in ipairs{ "punch", "run", "strafe_left" } do
    check_images(t, require("sinew.mannequin"), clip, { "head", "hand_l", "hand_r", "shin_l", "toe_r" }, 1e-3)
  end
end)

sinew.test("the knight's clips mirror", function(t)
  local path = (os.getenv("SINEW_SHARED") or "") .. "/models/kaykit_knight.glb"
  local file = io.open(path) or t:skip("the shared models are absent")
  file:close()
  for _, clip in ipairs{ "Dodge_Left", "2H_Melee_Attack_Spin", "Throw" } do
    check_images(t, sinew.model(path), clip, { "head", "handslot.l", "hand.r", "toes.l" }, 2e-3)
  end
end)

sinew.test("a state and a point of a blend mirror, and both together do not", function(t)
  local clips = { left = { tracks = { root = { times = { 0, 1 }, positions = { vec3(), vec3(2, 0, 0) } } } } }
  for _, case in ipairs{ { false, 0, 2 }, { false, 1, -2 }, { true, 0, -2 }, { true, 1, 2 }, { false, 0.25, 1 } } do
    local walker = rig.character(clips, { params = { x = case[2] }, states = {
      move = { mirror = case[1], blend = { by = "x", { 0, "left" }, { 1, "left", mirror = true } } } } }, true)
    t:step(60)
    t:near(walker.position.x, case[3], 1e-3)
  end
end)

sinew.test("a walk blended with its mirror image keeps in step", function(t)
  local walker = sinew.character{ model = rig.biped{ walk = rig.gait(1, 0.2) }, controller = false,
    machine = sinew.state_machine("test", { params = { x = 0.5 }, states = {
      move = { blend = { by = "x", { 0, "walk" }, { 1, "walk", mirror = true } } } } }) }
  local highest = 0
  for _ = 1, 60 do
    t:step()
    highest = math.max(highest, walker:joint("foot_l").y)
  end
  t:near(highest, 0.3, 0.005)
end)
