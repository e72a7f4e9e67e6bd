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
---@field is_centred? boolean It rests with its origin half way up.
---@field ankles? boolean True by default. Without them its shins reach the floor.
---@field controls? boolean Each foot hangs from a joint with no skin, under the root.
---@field cape? boolean A stiff one, from its chest to near the floor.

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
  if options.cape then
    add("cape", nil, "chest", vec3(0, hip + 0.5, -0.15), vec3(-0.3, 0.04, -0.3), vec3(0.3, hip + 0.5, -0.26))
  end
  for _, side in ipairs{ "L", "R" } do
    local y = hip + 0.52
    add("upper_arm", side, "chest", vec3(0.2, y, 0), vec3(0.2, y - 0.04, -0.04), vec3(0.48, y + 0.04, 0.04))
    add("forearm", side, "upper_arm", vec3(0.48, y, 0), vec3(0.48, y - 0.035, -0.035), vec3(0.74, y + 0.035, 0.035))
    add("hand", side, "forearm", vec3(0.74, y, 0), vec3(0.74, y - hand, -hand), vec3(0.8 + 3 * hand, y + hand, hand))
    add("thigh", side, "hips", vec3(0.1, hip, 0), vec3(0.04, knee, -0.06), vec3(0.16, hip, 0.06))
    add("shin", side, "thigh", vec3(0.1, knee, 0.01), vec3(0.06, options.ankles == false and 0 or ankle, -0.04),
        vec3(0.14, knee, 0.05))
    local left, right, ball, tip = 0.1 - 0.045 * boot, 0.1 + 0.045 * boot, 0.13 * boot, 0.19 * boot
    if options.controls then add("heelIK", side, nil, vec3(0.1, ankle, 0)) end
    if options.ankles ~= false then
      add("foot", side, options.controls and "heelIK" or "shin", vec3(0.1, ankle, 0), vec3(left, 0, -0.06 * boot),
          vec3(right, ankle, options.toes == false and tip or ball))
    end
    if options.toes ~= false and options.ankles ~= false then
      add("toe", side, "foot", vec3(0.1, 0.02 * boot, ball), vec3(left, 0, ball), vec3(right, 0.04 * boot, tip))
    end
  end
  local down = vec3(0, options.is_centred and 0.9 or 0, 0)
  for i = 2, #bones do
    local bone = bones[i]
    bone.at, bone.low, bone.high = bone.at - down, bone.low and bone.low - down, bone.high and bone.high - down
  end
  return define(bones)
end

---A body with a clip "hop", whose height is `figures.hop_height`.
---@param legs "none"|"pegs"|"sprawled" Two with no knees, or six that stick out sideways and fork into claws.
---@return sinew.ModelDefinition
function figures.critter(legs)
  local belly, half = ({ none = 0, pegs = 0.5, sprawled = 0.05 })[legs], legs == "pegs" and 0.2 or 0.7
  local bones = { { name = "root", at = vec3(0, 0, 0) }, { name = "body", parent = "root", at = vec3(0, belly + 0.3, 0),
                  low = vec3(-0.25, belly, -half), high = vec3(0.25, belly + 0.9, half) } }
  local function add(name, parent, x, y, z, width, depth)
    table.insert(bones, { name = name, parent = parent, at = vec3(x, y, z), low = vec3(x - width, 0, z - depth),
                          high = vec3(x + width, y, z + depth) })
  end
  for i = 1, ({ none = 0, pegs = 2, sprawled = 6 })[legs] do
    local out, z = i % 2 * 2 - 1, (i - 3) // 2 * 0.5
    if legs == "pegs" then
      add("peg" .. i, "root", 0.15 * out, belly, 0, 0.08, 0.1)
    else
      add("upper" .. i, "body", 0.2 * out, 0.08, z, 0.05, 0.03)
      add("lower" .. i, "upper" .. i, 0.5 * out, 0.09, z, 0.05, 0.03)
      add("tip" .. i, "lower" .. i, 0.8 * out, 0.08, z, 0.03, 0.03)
      for claw = -1, 1, 2 do add("claw" .. i .. claw, "tip" .. i, 0.85 * out, 0.08, z + 0.04 * claw, 0.03, 0.02) end
    end
  end
  local definition, track = define(bones), { times = {}, positions = {} }
  for key = 0, 60 do
    track.times[key + 1], track.positions[key + 1] = key / 60, vec3(0, figures.hop_height(key / 60), 0)
  end
  definition.clips = { hop = { tracks = { root = track } } }
  return definition
end

---@param time number
---@return number
function figures.hop_height(time) return 0.2 * math.max(math.sin(2 * math.pi * time), 0) end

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
