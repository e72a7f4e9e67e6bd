-- The processor time to build the mannequin, and to load and retarget onto the largest test models.

---@param label string
---@param load fun()
local function measure(label, load)
  local start = os.clock()
  load()
  print(("| %s | %.0f |"):format(label, 1000 * (os.clock() - start)))
end

print("| model | ms |\n| --- | ---: |")
measure("the mannequin", function() require("sinew.mannequin") end)

local folder = (os.getenv("SINEW_SHARED") or "") .. "/models/"
local credits = io.open(folder .. "CREDITS.md")
if credits then
  credits:close()
  for _, name in ipairs{ "kaykit_knight.glb", "quaternius_mannequin.gltf", "level_zdm2.glb" } do
    measure(name, function() sinew.model(folder .. name) end)
  end
  measure("the mannequin, with the 46 clips of quaternius_mannequin.gltf", function()
    sinew.model(require("sinew.mannequin"), { clips = { folder .. "quaternius_mannequin.gltf" } })
  end)
end

function sinew.load() sinew.quit() end
