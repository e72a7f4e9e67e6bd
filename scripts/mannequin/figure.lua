-- The mannequin's meshes: pale shells, which a character's colour tints, over a dark body that bends.
local loft = require("sinew.mannequin.loft")
local skeleton = require("sinew.mannequin.skeleton")

local vec3, rest = sinew.vec3, skeleton.rest
local UP, FRONT = vec3(0, 1, 0), vec3(0, 0, 1)

---@param name string
---@param color string
---@param roughness number
---@return sinew.MeshOfModel
local function new_mesh(name, color, roughness)
  return { name = name, color = color, roughness = roughness, smooth = true, positions = {}, triangles = {},
           weights = {} }
end

local shell, body = new_mesh("shell", "#e9e4da", 0.45), new_mesh("body", "#39404d", 0.7)
local visor = new_mesh("visor", "#1b2230", 0.2)

---Weights that pass from joint to joint. Between each two joints are the distances over which they blend.
---@param chain (string|number)[] such as { "hips", 1.0, 1.1, "spine" }
---@return fun(distance: number): table<string, number>
local function blending(chain)
  return function(distance)
    local i = 1
    while chain[i + 1] and distance >= chain[i + 2] do i = i + 3 end
    if not chain[i + 1] or distance <= chain[i + 1] then return { [chain[i]] = 1 } end
    local t = (distance - chain[i + 1]) / (chain[i + 2] - chain[i + 1])
    return { [chain[i]] = 1 - t, [chain[i + 3]] = t }
  end
end

---A part of the trunk or head, whose sections are at heights above the floor.
---@param mesh sinew.MeshOfModel
---@param chain (string|number)[]
---@param squareness number
---@param sections number[][]
local function upright(mesh, chain, squareness, sections)
  loft.add(mesh, { origin = vec3(0, 0, 0), along = UP, front = FRONT, sections = sections, weights = blending(chain),
                   sides = 16, squareness = squareness })
end

---A part of a limb, whose sections are at distances from one joint towards another.
---@param mesh sinew.MeshOfModel
---@param chain (string|number)[] starts with the first of those joints
---@param towards string
---@param sections number[][]
---@param squareness number?
local function limb(mesh, chain, towards, sections, squareness)
  local origin = rest[chain[1]]
  local along = (rest[towards] - origin):normalized()
  loft.add(mesh, { origin = origin, along = along, front = along:cross(FRONT):cross(along):normalized(),
                   sections = sections, weights = blending(chain), sides = 12, squareness = squareness })
end

---@param joint string
---@param radius number
local function ball(joint, radius)
  local sections = {}
  for i, ring in ipairs{ { -1, 0.2 }, { -0.78, 0.78 }, { 0, 1.1 }, { 0.78, 0.78 }, { 1, 0.2 } } do
    sections[i] = { ring[1] * radius, ring[2] * radius, ring[2] * radius, ring[2] * radius }
  end
  loft.add(body, { origin = rest[joint], along = UP, front = FRONT, sections = sections, weights = blending{ joint },
                   sides = 10 })
end

upright(shell, { "hips" }, 0.15, {
  { 0.845, 0.02, 0.025, 0.04 }, { 0.865, 0.06, 0.06, 0.085 }, { 0.93, 0.135, 0.092, 0.125 },
  { 0.99, 0.172, 0.1, 0.118 }, { 1.055, 0.15, 0.098, 0.094 }, { 1.062, 0.1, 0.07, 0.07 },
})
upright(body, { "hips", 1.02, 1.13, "spine", 1.15, 1.27, "chest" }, 0.12, {
  { 1, 0.13, 0.085, 0.085 }, { 1.07, 0.135, 0.09, 0.084 }, { 1.13, 0.124, 0.088, 0.078 },
  { 1.2, 0.134, 0.094, 0.088 }, { 1.27, 0.135, 0.095, 0.095 },
})
upright(shell, { "spine", 1.1, 1.26, "chest" }, 0.2, {
  { 1.178, 0.1, 0.07, 0.07 }, { 1.185, 0.137, 0.101, 0.096 }, { 1.27, 0.152, 0.118, 0.114 },
  { 1.36, 0.176, 0.128, 0.128 }, { 1.45, 0.168, 0.082, 0.122 }, { 1.496, 0.135, 0.048, 0.098 },
  { 1.53, 0.05, 0.015, 0.07 },
})
upright(body, { "chest", 1.47, 1.53, "neck", 1.56, 1.63, "head" }, 0, {
  { 1.47, 0.06, 0.04, 0.085 }, { 1.53, 0.048, 0.03, 0.072 }, { 1.58, 0.045, 0.04, 0.058 }, { 1.65, 0.05, 0.05, 0.06 },
})
upright(shell, { "head" }, 0.08, {
  { 1.562, 0.014, 0.088, -0.055 }, { 1.572, 0.04, 0.101, -0.015 }, { 1.62, 0.067, 0.106, 0.052 },
  { 1.68, 0.08, 0.106, 0.097 }, { 1.745, 0.082, 0.1, 0.103 }, { 1.79, 0.055, 0.064, 0.074 },
  { 1.8, 0.014, 0.012, 0.024 },
})
upright(visor, { "head" }, 0.14, {
  { 1.664, 0.06, 0.098, 0 }, { 1.668, 0.075, 0.109, 0.012 }, { 1.69, 0.081, 0.111, 0.02 },
  { 1.712, 0.08, 0.108, 0.018 }, { 1.716, 0.06, 0.096, 0 },
})

---@param s string
---@param sign number
local function add_arm(s, sign)
  loft.add(body, {
    origin = rest["upper_arm" .. s], along = vec3(-sign, 0, 0), front = FRONT, weights = blending{ "shoulder" .. s },
    sides = 10, sections = { { 0, 0.03, 0.03, 0.03 }, { 0.03, 0.046, 0.05, 0.05 }, { 0.08, 0.04, 0.05, 0.05 } },
  })
  limb(shell, { "upper_arm" .. s }, "forearm" .. s, {
    { -0.054, 0.014, 0.018, 0.018 }, { -0.038, 0.047, 0.054, 0.054 },
    { 0.035, 0.059, 0.067, 0.065, -sign * 0.004 }, { 0.11, 0.045, 0.052, 0.054 }, { 0.18, 0.044, 0.055, 0.05 },
    { 0.272, 0.037, 0.039, 0.04 }, { 0.28, 0.02, 0.02, 0.02 },
  })
  ball("forearm" .. s, 0.038)
  limb(shell, { "forearm" .. s }, "hand" .. s, {
    { 0.016, 0.02, 0.02, 0.02 }, { 0.022, 0.038, 0.039, 0.04 }, { 0.08, 0.043, 0.048, 0.046 },
    { 0.17, 0.029, 0.035, 0.034 }, { 0.24, 0.022, 0.029, 0.029 }, { 0.245, 0.012, 0.015, 0.015 },
  })
  ball("hand" .. s, 0.024)
  limb(shell, { "hand" .. s, 0.08, 0.11, "fingers" .. s }, "fingers" .. s, {
    { 0.01, 0.012, 0.018, 0.018 }, { 0.03, 0.021, 0.038, 0.036 }, { 0.08, 0.019, 0.046, 0.044 },
    { 0.11, 0.016, 0.045, 0.043, sign * 0.002 }, { 0.145, 0.015, 0.042, 0.038, sign * 0.016 },
    { 0.17, 0.013, 0.036, 0.028, sign * 0.036 }, { 0.174, 0.005, 0.022, 0.014, sign * 0.044 },
  }, 0.3)
  local thumb = vec3(-sign * 0.28, -0.78, 0.56):normalized()
  loft.add(shell, {
    origin = rest["hand" .. s] + vec3(-sign * 0.004, -0.022, 0.016), along = thumb,
    front = thumb:cross(FRONT):normalized(), weights = blending{ "hand" .. s }, sides = 8,
    sections = { { 0, 0.012, 0.012, 0.012 }, { 0.025, 0.019, 0.017, 0.017 }, { 0.082, 0.011, 0.011, 0.011 },
                 { 0.092, 0.004, 0.004, 0.004 } },
  })
end

---@param s string
---@param sign number
local function add_leg(s, sign)
  ball("thigh" .. s, 0.074)
  limb(shell, { "thigh" .. s }, "shin" .. s, {
    { 0.012, 0.045, 0.05, 0.05 }, { 0.022, 0.078, 0.083, 0.083, -sign * 0.004 },
    { 0.12, 0.086, 0.096, 0.09, -sign * 0.004 }, { 0.27, 0.07, 0.08, 0.07 }, { 0.395, 0.053, 0.058, 0.048 },
    { 0.405, 0.03, 0.035, 0.025 },
  })
  ball("shin" .. s, 0.052)
  limb(shell, { "shin" .. s }, "foot" .. s, {
    { 0.02, 0.03, 0.035, 0.025 }, { 0.028, 0.05, 0.053, 0.048 }, { 0.13, 0.06, 0.05, 0.08 },
    { 0.28, 0.039, 0.039, 0.046 }, { 0.395, 0.031, 0.035, 0.035 }, { 0.402, 0.018, 0.02, 0.02 },
  })
  ball("foot" .. s, 0.035)
  loft.add(shell, {
    origin = vec3(rest["foot" .. s].x, 0, 0), along = FRONT, front = UP, sides = 12, squareness = 0.4,
    weights = blending{ "foot" .. s, 0.095, 0.135, "toe" .. s },
    sections = {
      { -0.084, 0.016, 0.046, -0.016 }, { -0.072, 0.034, 0.068, 0 }, { -0.02, 0.039, 0.078, 0 },
      { 0.025, 0.042, 0.088, 0 }, { 0.085, 0.049, 0.054, 0 }, { 0.13, 0.05, 0.042, 0 }, { 0.18, 0.04, 0.033, 0 },
      { 0.193, 0.018, 0.022, -0.008 },
    },
  })
end

for _, side in ipairs(skeleton.sides) do
  add_arm(side.suffix, side.sign)
  add_leg(side.suffix, side.sign)
end

return { shell, body, visor }
