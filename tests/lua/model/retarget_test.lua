local vec3 = sinew.vec3

local UP = vec3(0, 1, 0)
local HUMANOIDS = {
  "quaternius_mannequin.gltf", "kaykit_knight.glb", "quaternius_platformer.glb", "khronos_cesium_man.glb",
  "pab_mesh.fbx", "quaternius_man.fbx",
}
local BONES = {
  { "upper_arm_l", "forearm_l" }, { "upper_arm_r", "forearm_r" }, { "forearm_l", "hand_l" }, { "forearm_r", "hand_r" },
}

---@param t sinew.Test
---@param name string
---@return string
local function shared(t, name)
  local path = (os.getenv("SINEW_SHARED") or "") .. "/models/" .. name
  local file = io.open(path)
  if file then file:close() else t:skip("needs " .. path) end
  return path
end

---Where a humanoid's joints are, by their roles.
---@param model sinew.Model
---@param clip string?
---@param time number?
---@return table<string, sinew.Vec3>
local function places(model, clip, time)
  local pose, found = model:sample(clip, time), {}
  for role, joint in pairs(assert(model.humanoid, model.name)) do found[role] = pose[joint].position end
  return found
end

---@param model sinew.Model
---@return number
local function leg_length(model)
  local rest = places(model)
  return (rest.thigh_l:distance(rest.shin_l) + rest.shin_l:distance(rest.foot_l)
    + rest.thigh_r:distance(rest.shin_r) + rest.shin_r:distance(rest.foot_r)) / 2
end

---@param model sinew.Model
---@param clip string
---@param time number
---@return number
local function lowest_skin(model, clip, time)
  local lowest = math.huge
  for _, point in ipairs((model:triangles(clip, time))) do lowest = math.min(lowest, point.y) end
  return lowest
end

---Arms point as the source's do unless the floor is in their way. The pelvis and ankles travel as its do, in proportion
---to the legs and while the knees are far from their limit. The skin touches the floor when the source's does.
---@param t sinew.Test
---@param source sinew.Model
---@param from string
---@param target sinew.Model
---@param to string
local function follows(t, source, from, target, to)
  local ratio, duration = leg_length(target) / leg_length(source), source:duration(from)
  local rest = places(target)
  local function flat(v) return vec3(v.x, 0, v.z) end
  local function pelvis(pose) return pose.thigh_l:lerp(pose.thigh_r, 0.5) end
  local source_start, target_start = pelvis(places(source, from, 0)), pelvis(places(target, to, 0))
  t:near(target:duration(to), duration, 1e-5)
  for i = 0, 12 do
    local a, b = places(source, from, duration * i / 12), places(target, to, duration * i / 12)
    local note = ("%s on %s, sample %d"):format(from, target.name, i)
    t:near(flat(pelvis(b) - target_start), flat(pelvis(a) - source_start) * ratio, 0.005 * leg_length(target), note)
    if math.abs(lowest_skin(source, from, duration * i / 12)) < 0.005 then
      t:near(lowest_skin(target, to, duration * i / 12), 0, 0.01 * target.size.y, note)
    end
    for _, side in ipairs{ "_l", "_r" } do
      local thigh, shin, foot = "thigh" .. side, "shin" .. side, "foot" .. side
      local wanted = (a[foot] - a[thigh]) * ratio
      local folded = math.abs(rest[thigh]:distance(rest[shin]) - rest[shin]:distance(rest[foot]))
      if wanted:length() > math.max(2 * folded, 0.5 * leg_length(target)) then
        -- A large boot lifts its ankle, and a straight leg then falls short.
        local span, full = b[foot] - b[thigh], rest[thigh]:distance(rest[shin]) + rest[shin]:distance(rest[foot])
        local reach = math.sqrt(math.max(full ^ 2 - span.y ^ 2, 0))
        t:near(flat(span), flat(wanted):normalized() * math.min(flat(wanted):length(), reach),
               0.02 * leg_length(target), note)
      end
    end
    for _, bone in ipairs(BONES) do
      local top, tip = bone[1], bone[2]
      if b[tip] and (b["hand" .. tip:sub(-2)] or b[tip]).y > 0.25 * target.size.y then
        t:near((b[tip] - b[top]):normalized(), (a[tip] - a[top]):normalized(), 0.03, note)
      end
    end
  end
end

-- The first file rests with its hips at the origin and its legs apart, the second in the middle of a stride.
for _, walk in ipairs{ { "cmu_02_01_walk.bvh", "#0" }, { "pab_locomotions.fbx", "walk" } } do
  sinew.test("the mannequin walks upright on flat feet with " .. walk[1], function(t)
    local source = sinew.model(shared(t, walk[1]), { scale = walk[2] == "#0" and 0.056444 or 1 })
    local model = sinew.model(require("sinew.mannequin"),
                              { clips = { { source, as = { [walk[2]] = "stroll" }, only = {} } } })
    follows(t, source, walk[2], model, "stroll")
    local level = 0
    for i = 1, 20 do
      local time = model:duration("stroll") * i / 21
      t:near(lowest_skin(model, "stroll", time), 0, 0.04, "a foot is on the ground")
      local pose = model:sample("stroll", time)
      t:near(pose.chest.rotation * UP, UP, 0.2, "the trunk is upright")
      if (pose.foot_l.rotation * UP):distance(UP) < 0.12 or (pose.foot_r.rotation * UP):distance(UP) < 0.12 then
        level = level + 1
      end
    end
    t:equal(level >= 10, true, "one foot or the other is flat for most of a walk: " .. level)
  end)
end

sinew.test("the mannequin's clips play on every humanoid", function(t)
  local mannequin = require("sinew.mannequin")
  for _, name in ipairs(HUMANOIDS) do
    local clips = { "walk", "get_up_back", "get_up_front" }
    local props = {}
    for _, node in ipairs(sinew.model(shared(t, name)):nodes()) do
      if node.name:find("Sword") or node.name:find("Shield") then props[#props + 1] = node.name end
    end
    local model = sinew.model(shared(t, name), { clips = { { mannequin, only = clips } }, exclude = props })
    if name == "khronos_cesium_man.glb" then
      t:equal(model.warnings, { "it does not face +Z, as characters must; turn it with yaw = math.rad(-90)" })
      model = sinew.model(model, { yaw = math.rad(-90) })
    end
    for _, clip in ipairs(clips) do follows(t, mannequin, clip, model, clip) end
  end
end)

sinew.test("clips of the same rig are copied by name", function(t)
  local path = shared(t, "pab_locomotions.fbx")
  local model = sinew.model(shared(t, "pab_mesh.fbx"), { clips = { path } })
  local authored = sinew.model(path):sample("jog", 0.41)
  for name, joint in pairs(model:sample("jog", 0.41)) do
    t:near(joint.position, authored[name].position, 0.002, name)
    t:near(joint.rotation, authored[name].rotation, 0.005, name)
  end
  t:near(model:velocity("walk") * model:duration("walk"), vec3(0, 0, 1.425), 0.01)

  local fox = shared(t, "khronos_fox.glb")
  local small = sinew.model(fox, { scale = 0.01, clips = { { fox, as = { Run = "again" }, only = {} } } })
  for name, joint in pairs(small:sample("Run", 0.3)) do
    t:near(small:sample("again", 0.3)[name].position, joint.position, 1e-4, name)
  end
  t:equal(small.humanoid, nil)
end)

sinew.test("a stepped clip still steps on a joint that has another parent here", function(t)
  local source = sinew.model{
    joints = { { name = "base" }, { name = "arm", parent = "base" }, { name = "lamp", parent = "arm" } },
    clips = { blink = { duration = 2, tracks = {
      lamp = { times = { 0, 1 }, positions = { { 0, 0, 0 }, { 0, 1, 0 } }, curve = "step" } } } },
  }
  local joints = { { name = "base" }, { name = "lamp", parent = "base" } }
  local model = sinew.model({ joints = joints }, { clips = { source } })
  t:near(model:sample("blink", 0.99).lamp.position, vec3(0, 0, 0), 1e-6)
  t:near(model:sample("blink", 1).lamp.position, vec3(0, 1, 0), 1e-6)
end)
