---@meta
-- Levels from files.

---@class (exact) sinew.SceneOptions
---@field position? sinew.Vec3Like Of the file's origin.
---@field rotation? sinew.QuatLike About the file's origin.
---@field environment? boolean Whether the file's sun, or its having lights and no sun, sets the sky. Default true.
---@field period? number Seconds after which all its keyframes start again together. By default each clip loops at its own length.
---@field name? string For the game's own use.
---@field data? table For the game's own use.

---An object of a level's file. It stays the same table when the file is exported again.
---@class sinew.SceneNode
---@field name string Without a suffix such as `-col`.
---@field position sinew.Vec3 Where the file puts it, in the world. `scene:locate` tells where it is now.
---@field rotation sinew.Quat Likewise.
---@field scale sinew.Vec3 Along its own axes.
---@field properties table The custom properties of the object, over those of its mesh, light or camera.
---@field body? sinew.Body Its own, or that of the moving object that it is part of.
---@field light? sinew.Light Its point or spot light.
---@field camera? sinew.NodeCamera Its view, in the world, as it is now.
---@field materials sinew.NodeMaterial[] Those of its mesh.
---@field material? sinew.NodeMaterial The first of them or, from `node_at`, the one that was met.
---@field clips string[] Those that move it.
---@field parent? sinew.SceneNode The node above it.
---@field children sinew.SceneNode[] In the file's order.

---@class (exact) sinew.ScenePlayOptions
---@field clip? string One of the node's. Default: the one that it has been playing.
---@field speed? number Negative plays backwards. Default 1.
---@field from? number Seconds into the clip. Default: from where it is.
---@field loop? boolean Default: as it was.

---What an export has done to a level.
---@class sinew.SceneChanges
---@field added sinew.SceneNode[] The nodes that are new.
---@field removed sinew.SceneNode[] Those that are gone. Their bodies and lights have been destroyed.
---@field changed sinew.SceneNode[] Those with another place, mesh, light or property.

---The bodies and lights of a file. Destroying it destroys them.
---@class sinew.Scene: sinew.Object
---@field model sinew.Model The file. Read-only.
local Scene = {}

---The first node of a name, or nil. For one that repeats, give a path: `"Room2/Door"`.
---@param name string
---@return sinew.SceneNode?
function Scene:find(name) end

---As `find`, but a missing node is an error that names the nearest one.
---@param name string
---@return sinew.SceneNode
function Scene:get(name) end

---The nodes that have all these properties, parents first. Without any, every node.
---@param properties? table
---@return sinew.SceneNode[]
function Scene:all(properties) end

---The node that a ray or a contact met, with the `material` there. Nil if it met something else.
---@param hit sinew.Hit|sinew.Contact|sinew.Collider|nil
---@return sinew.SceneNode?
function Scene:node_at(hit) end

---Where a node is now, also one with no body that rides on another. Nil once the body that held it has been destroyed.
---@param node sinew.SceneNode|string
---@return sinew.Vec3? position
---@return sinew.Quat? rotation
function Scene:locate(node) end

---Plays a node's keyframes.
---@param node sinew.SceneNode|string
---@param options? sinew.ScenePlayOptions
function Scene:play(node, options) end

---Holds a keyframed node where it is.
---@param node sinew.SceneNode|string
function Scene:stop(node) end

---Listens for an event.
---
---- `"change"` `(self, changes)`: its file was exported again.
---- `"finish"` `(self, node)`: a clip that does not loop has reached its end.
---@param event "change"|"finish"
---@param handler function
---@return sinew.Subscription
---@overload fun(self, event: "change", handler: fun(self: sinew.Scene, changes: sinew.SceneChanges)): sinew.Subscription
---@overload fun(self, event: "finish", handler: fun(self: sinew.Scene, node: sinew.SceneNode)): sinew.Subscription
function Scene:on(event, handler) end

---Draws, collides, lights and animates a whole file.
---@param source string|sinew.Model
---@param options? sinew.SceneOptions
---@return sinew.Scene
function sinew.scene(source, options) end
