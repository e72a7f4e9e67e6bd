local vec3, quat = sinew.vec3, sinew.quat

-- A role, its parent's, and where it is in a T pose.
local TRUNK = {
  { "hips", nil, vec3(0, 1, 0) }, { "spine", "hips", vec3(0, 1.1, 0) }, { "chest", "spine", vec3(0, 1.3, 0) },
  { "neck", "chest", vec3(0, 1.5, 0) }, { "head", "neck", vec3(0, 1.62, 0) },
}
local LIMBS = {
  { "shoulder", "chest", vec3(0.05, 1.45, 0) }, { "upper_arm", "shoulder", vec3(0.2, 1.45, 0) },
  { "forearm", "upper_arm", vec3(0.48, 1.45, 0) }, { "hand", "forearm", vec3(0.75, 1.45, 0) },
  { "thigh", "hips", vec3(0.1, 0.95, 0) }, { "shin", "thigh", vec3(0.1, 0.5, 0) },
  { "foot", "shin", vec3(0.1, 0.09, 0) }, { "toe", "foot", vec3(0.1, 0.02, 0.13) },
}

-- The names of TRUNK and LIMBS in order, with * for the side.
local NAMINGS = {
  Mixamo = { "mixamorig:", "Left", "Right",
             "Hips,Spine,Spine2,Neck,Head,*Shoulder,*Arm,*ForeArm,*Hand,*UpLeg,*Leg,*Foot,*ToeBase" },
  Unreal = { "", "l", "r",
             "pelvis,spine_01,spine_03,neck_01,head,clavicle_*,upperarm_*,lowerarm_*,hand_*,thigh_*,calf_*,foot_*,"
             .. "ball_*" },
  Rigify = { "DEF-", "L", "R",
             "spine,spine.001,spine.003,spine.004,spine.006,shoulder.*,upper_arm.*,forearm.*,hand.*,thigh.*,shin.*,"
             .. "foot.*,toe.*" },
  VRoid = { "J_Bip_", "L", "R",
            "C_Hips,C_Spine,C_Chest,C_Neck,C_Head,*_Shoulder,*_UpperArm,*_LowerArm,*_Hand,*_UpperLeg,*_LowerLeg,"
            .. "*_Foot,*_ToeBase" },
  Biped = { "Bip01 ", "L", "R",
            "Pelvis,Spine,Spine1,Neck,Head,* Clavicle,* UpperArm,* Forearm,* Hand,* Thigh,* Calf,* Foot,* Toe0" },
  nameless = { "Bone.", "1", "2", "01,02,03,04,05,*1,*2,*3,*4,*5,*6,*7,*8" },
}

---A rig whose joints have random axes, and each role's name in it.
---@param naming string[]
---@return sinew.ModelDefinition, table<string, string>
local function rig(naming)
  local patterns, names, rests, joints = {}, {}, {}, {}
  for pattern in naming[4]:gmatch("[^,]+") do table.insert(patterns, naming[1] .. pattern) end
  local function add(role, parent, position, name)
    local rotation = quat.euler(math.random() * 6, math.random() * 6, math.random() * 6)
    local above = rests[parent] or { position = vec3(0, 0, 0), rotation = quat() }
    names[role], rests[role] = name, { position = position, rotation = rotation }
    table.insert(joints, { name = name, parent = names[parent], rotation = above.rotation:inverse() * rotation,
                           position = above.rotation:inverse() * (position - above.position) })
  end
  for i, joint in ipairs(TRUNK) do add(joint[1], joint[2], joint[3], patterns[i]) end
  for side, suffix in ipairs{ "_l", "_r" } do
    for i, joint in ipairs(LIMBS) do
      local x, y, z = joint[3]:unpack()
      add(joint[1] .. suffix, names[joint[2]] and joint[2] or joint[2] .. suffix, vec3(side == 1 and x or -x, y, z),
          (patterns[#TRUNK + i]:gsub("%*", naming[1 + side])))
    end
  end
  return { joints = joints }, names
end

for label, naming in pairs(NAMINGS) do
  sinew.test(label .. ": it is a humanoid, and runs as the mannequin does whatever its axes", function(t)
    local definition, names = rig(naming)
    local mannequin = require("sinew.mannequin")
    local model = sinew.model(definition, { clips = { { mannequin, only = { "run" } } } })
    t:equal(model.humanoid, names)
    local ours, theirs = mannequin:sample("run", 0.2), model:sample("run", 0.2)
    for top, tip in pairs{ upper_arm_l = "forearm_l", forearm_r = "hand_r", thigh_r = "shin_r", hips = "head" } do
      t:near((theirs[names[tip]].position - theirs[names[top]].position):normalized(),
             (ours[tip].position - ours[top].position):normalized(), 0.08, top)
    end
  end)
end

sinew.test("a clip of a day's length is retargeted in little memory", function(t)
  local definition, names = rig(NAMINGS.Mixamo)
  local hips = { times = { 0, 86400 }, positions = { vec3(0, 1, 0), vec3(0, 2, 0) } }
  definition.clips = { rise = { tracks = { [names.hips] = hips } } }
  local model = sinew.model(rig(NAMINGS.Unreal), { clips = { sinew.model(definition) } })
  t:near(model:sample("rise", 43200).pelvis.position, vec3(0, 1.5, 0), 1e-3)
end)
