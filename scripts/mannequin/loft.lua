-- Closed, rounded surfaces stretched over cross-sections, as a boat's hull is over its ribs.
local vec3 = sinew.vec3

---A section is { distance along, half its width, depth in front, depth behind, [shift across] }. The first and
---last should be small: each is closed with a fan.
---@class sinew.mannequin.Loft
---@field origin sinew.Vec3
---@field along sinew.Vec3 at right angles to `front`
---@field front sinew.Vec3
---@field sections number[][]
---@field weights fun(distance: number): table<string, number>
---@field sides integer
---@field squareness number? 0 for an ellipse, towards 1 for a box

local loft = {}

---Cuts every corner off the outline (Chaikin), which rounds it and doubles its sections.
---@param sections number[][]
---@return number[][]
local function rounded(sections)
  local function between(a, b, t)
    local section = {}
    for i = 1, 5 do section[i] = (a[i] or 0) * (1 - t) + (b[i] or 0) * t end
    return section
  end
  local result = { between(sections[1], sections[2], 0) }
  for i = 2, #sections - 1 do
    table.insert(result, between(sections[i], sections[i - 1], 0.25))
    table.insert(result, between(sections[i], sections[i + 1], 0.25))
  end
  table.insert(result, between(sections[#sections], sections[1], 0))
  return result
end

---Points on a superellipse: sideways, then forwards.
---@param sides integer
---@param squareness number
---@return number[], number[]
local function outline(sides, squareness)
  local function squared(value) return (value < 0 and -1 or 1) * math.abs(value) ^ (1 - squareness) end
  local across, forwards = {}, {}
  for i = 1, sides do
    local angle = 2 * math.pi * (i - 0.5) / sides
    across[i], forwards[i] = squared(math.sin(angle)), squared(math.cos(angle))
  end
  return across, forwards
end

---Adds a surface to a mesh.
---@param mesh sinew.MeshOfModel
---@param shape sinew.mannequin.Loft
function loft.add(mesh, shape)
  local positions, triangles, weights = mesh.positions, mesh.triangles, assert(mesh.weights)
  local sections, sides, first = rounded(shape.sections), shape.sides, #positions
  local across, forwards = outline(sides, shape.squareness or 0)
  local sideways = shape.along:cross(shape.front)
  local sx, sy, sz = sideways:unpack()
  local fx, fy, fz = shape.front:unpack()

  for ring, section in ipairs(sections) do
    local distance, width, front, back, shift = table.unpack(section)
    local x, y, z = (shape.origin + shape.along * distance + sideways * shift):unpack()
    local weight, middle, depth = shape.weights(distance), (front - back) / 2, (front + back) / 2
    local before = #positions - sides
    for i = 1, sides do
      local s, f = across[i] * width, middle + forwards[i] * depth
      local here, next = before + sides + i, before + sides + i % sides + 1
      positions[here], weights[here] = vec3(x + sx * s + fx * f, y + sy * s + fy * f, z + sz * s + fz * f), weight
      if ring > 1 then
        triangles[#triangles + 1] = { here - sides, next - sides, next }
        triangles[#triangles + 1] = { here - sides, next, here }
      end
    end
  end
  local last = #positions - sides
  for i = 2, sides - 1 do
    triangles[#triangles + 1] = { first + 1, first + i + 1, first + i }
    triangles[#triangles + 1] = { last + 1, last + i, last + i + 1 }
  end
end

return loft
