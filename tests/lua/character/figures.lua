-- Skinned rigs of the kinds that editors export, built from boxes.
local vec3, quat = sinew.vec3, sinew.quat

local figures = {}

---A joint at rest in model space, with a box of skin between two corners.
---@class FigureBone
---@field name string
---@field parent? string
---@field at sinew.Vec3
---@field low? sinew.Vec3
---@field high? sinew.Vec3

local FACES = { { 1, 3, 4, 2 }, { 5, 6, 8, 7 }, { 1, 2, 6, 5 }, { 3, 7, 8, 4 }, { 1, 5, 7, 3 }, { 2, 4, 8, 6 } }

---@param bones FigureBone[]
---@return sinew.ModelDefinition
local function define(bones)
  local joints, places, skin = {}, {}, { positions = {}, triangles = {}, weights = {} }
  for _, bone in ipairs(bones) do places[bone.name] = bone.at end
  for i, bone in ipairs(bones) do
    joints[i] = { name = bone.name, parent = bone.parent, position = bone.at - (places[bone.parent] or vec3(0, 0, 0)) }
    local low, high, first = bone.low, bone.high, #skin.positions
    if low and high then
      for corner = 0, 7 do
        local x, y, z = corner & 1 > 0 and high or low, corner & 2 > 0 and high or low, corner & 4 > 0 and high or low
        table.insert(skin.positions, vec3(x.x, y.y, z.z))
        table.insert(skin.weights, { [bone.name] = 1 })
      end
      for _, face in ipairs(FACES) do
        table.insert(skin.triangles, { first + face[1], first + face[2], first + face[3] })
        table.insert(skin.triangles, { first + face[1], first + face[3], first + face[4] })
      end
    end
  end
  return { joints = joints, meshes = { skin } }
end

---@class FigureOptions
---@field name? fun(role: string, side: string?): string A joint's name. The side is "L" or "R".
---@field loose? table<string, boolean> The roles that hang from the root, whatever they belong to.
---@field toes? boolean True by default.
---@field head? number Half its width, in metres.
---@field hand? number Likewise.
---@field boot? number A foot's size, as a multiple of a person's.
---@field legs? number Their length, likewise.
---@field is_mirrored? boolean Its sides are named as a viewer sees them.

---A humanoid in a T pose.
---@param options FigureOptions
---@return sinew.ModelDefinition
function figures.humanoid(options)
  local name = options.name or function(role, side) return side and role .. "." .. side or role end
  local head, hand, boot = options.head or 0.1, options.hand or 0.035, options.boot or 1
  local ankle = 0.08 * boot
  local knee, hip = ankle + 0.42 * (options.legs or 1), ankle + 0.84 * (options.legs or 1)
  local bones, names = { { name = "root", at = vec3(0, 0, 0) } }, {}
  local function add(role, side, parent, at, low, high)
    local is_right = side == "R"
    local function reflect(point) return point and vec3(is_right and -point.x or point.x, point.y, point.z) end
    if is_right and low then low, high = vec3(high.x, low.y, low.z), vec3(low.x, high.y, high.z) end
    names[role] = name(role, side and options.is_mirrored and (is_right and "L" or "R") or side)
    table.insert(bones, { name = names[role], parent = not (options.loose or {})[role] and names[parent] or "root",
                          at = reflect(at), low = reflect(low), high = reflect(high) })
  end
  add("hips", nil, nil, vec3(0, hip + 0.05, 0), vec3(-0.16, hip - 0.05, -0.1), vec3(0.16, hip + 0.15, 0.1))
  add("spine", nil, "hips", vec3(0, hip + 0.15, 0), vec3(-0.14, hip + 0.15, -0.09), vec3(0.14, hip + 0.35, 0.09))
  add("chest", nil, "spine", vec3(0, hip + 0.35, 0), vec3(-0.17, hip + 0.35, -0.1), vec3(0.17, hip + 0.58, 0.1))
  add("neck", nil, "chest", vec3(0, hip + 0.58, 0), vec3(-0.04, hip + 0.58, -0.04), vec3(0.04, hip + 0.66, 0.04))
  add("head", nil, "neck", vec3(0, hip + 0.66, 0), vec3(-head, hip + 0.66, -head),
      vec3(head, hip + 0.66 + 2.2 * head, head))
  for _, side in ipairs{ "L", "R" } do
    local y = hip + 0.52
    add("upper_arm", side, "chest", vec3(0.2, y, 0), vec3(0.2, y - 0.04, -0.04), vec3(0.48, y + 0.04, 0.04))
    add("forearm", side, "upper_arm", vec3(0.48, y, 0), vec3(0.48, y - 0.035, -0.035), vec3(0.74, y + 0.035, 0.035))
    add("hand", side, "forearm", vec3(0.74, y, 0), vec3(0.74, y - hand, -hand), vec3(0.8 + 3 * hand, y + hand, hand))
    add("thigh", side, "hips", vec3(0.1, hip, 0), vec3(0.04, knee, -0.06), vec3(0.16, hip, 0.06))
    add("shin", side, "thigh", vec3(0.1, knee, 0.01), vec3(0.06, ankle, -0.04), vec3(0.14, knee, 0.05))
    local left, right, ball, tip = 0.1 - 0.045 * boot, 0.1 + 0.045 * boot, 0.13 * boot, 0.19 * boot
    add("foot", side, "shin", vec3(0.1, ankle, 0), vec3(left, 0, -0.06 * boot),
        vec3(right, ankle, options.toes == false and tip or ball))
    if options.toes ~= false then
      add("toe", side, "foot", vec3(0.1, 0.02 * boot, ball), vec3(left, 0, ball), vec3(right, 0.04 * boot, tip))
    end
  end
  return define(bones)
end

figures.TROT_SPEED = 1

---An animal whose paws are IK bones under its root, with a clip "trot" that is made in place.
---@return sinew.ModelDefinition
function figures.quadruped()
  local hip, ankle, bone, seconds, keys = 0.85, 0.08, 0.43, 0.9, 36
  local bones = {
    { name = "root", at = vec3(0, 0, 0) },
    { name = "body", parent = "root", at = vec3(0, 1, -0.5), low = vec3(-0.2, 0.8, -0.7), high = vec3(0.2, 1.2, 0) },
    { name = "chest", parent = "body", at = vec3(0, 1, 0), low = vec3(-0.2, 0.8, 0), high = vec3(0.2, 1.2, 0.7) },
    { name = "head", parent = "chest", at = vec3(0, 1.2, 0.7), low = vec3(-0.1, 1.2, 0.7), high = vec3(0.1, 1.5, 1.1) },
  }
  local drop = math.sqrt(bone ^ 2 - ((hip - ankle) / 2) ^ 2)
  local rest_bend = math.asin(drop / bone)
  local tracks = {}
  for i, leg in ipairs{ "front.L", "front.R", "back.R", "back.L" } do
    local x, z = leg:find("L") and 0.15 or -0.15, i <= 2 and 0.5 or -0.5
    local knee = vec3(x, (hip + ankle) / 2, z + drop)
    local function add(name, parent, at, low, high)
      table.insert(bones, { name = name .. "_" .. leg, parent = parent, at = at, low = low, high = high })
      tracks[name .. "_" .. leg] = { times = {}, rotations = {}, positions = name == "paw" and {} or nil }
      return tracks[name .. "_" .. leg]
    end
    local thigh = add("upper", i <= 2 and "chest" or "body", vec3(x, hip, z), vec3(x - 0.04, knee.y, z),
                      vec3(x + 0.04, hip, knee.z))
    local shin = add("lower", "upper_" .. leg, knee, vec3(x - 0.03, 0.25, z), vec3(x + 0.03, knee.y, knee.z))
    local paw = add("paw", "root", vec3(x, ankle, z), vec3(x - 0.04, 0, z - 0.04), vec3(x + 0.04, ankle, z + 0.08))
    for key = 0, keys do
      -- It stands for the first 60% of its cycle.
      local phase, stride = (key / keys + i % 2 / 2) % 1, 0.6 * seconds * figures.TROT_SPEED
      local swing = math.max(phase - 0.6, 0) / 0.4
      local ahead = stride * (0.5 - math.min(phase / 0.6, 1) + swing * swing * (3 - 2 * swing))
      local height = ankle + 0.1 * math.sin(math.pi * swing)
      local lean = math.atan(ahead, hip - height)
      local bend = math.acos(math.sqrt(ahead ^ 2 + (hip - height) ^ 2) / (2 * bone)) - rest_bend
      for track, angle in pairs{ [thigh] = -lean - bend, [shin] = 2 * bend, [paw] = 0 } do
        track.times[key + 1], track.rotations[key + 1] = seconds * key / keys, quat.axis_angle({ 1, 0, 0 }, angle)
      end
      paw.positions[key + 1] = vec3(x, height, z + ahead)
    end
  end
  local definition = define(bones)
  definition.clips = { trot = { tracks = tracks } }
  return definition
end

return figures
