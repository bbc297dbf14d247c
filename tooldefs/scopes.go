package tooldefs

// The scopes of GitHub's classic and OAuth tokens. GitHub reports only the
// widest scopes of a token, so an edge missing here would hide tools that work.
const (
	// Everything in public and private repositories.
	//
	//inv:scope public
	//inv:implies repo:status repo_deployment public_repo repo:invite security_events admin:repo_hook
	ScopeRepo = "repo"

	// Commit statuses, without the code.
	//
	//inv:scope
	ScopeRepoStatus = "repo:status"

	// Deployment statuses, without the code.
	//
	//inv:scope
	ScopeRepoDeployment = "repo_deployment"

	// Reading and writing in public repositories.
	//
	//inv:scope public
	ScopePublicRepo = "public_repo"

	// Answering invitations to repositories.
	//
	//inv:scope
	ScopeRepoInvite = "repo:invite"

	// Code scanning and secret scanning alerts.
	//
	//inv:scope
	ScopeSecurityEvents = "security_events"

	// Deleting repositories that the user administers.
	//
	//inv:scope
	ScopeDeleteRepo = "delete_repo"

	// Changing the files that define workflows.
	//
	//inv:scope
	ScopeWorkflow = "workflow"

	// Repository webhooks, deletion included.
	//
	//inv:scope
	//inv:implies write:repo_hook
	ScopeAdminRepoHook = "admin:repo_hook"

	// Creating and changing repository webhooks.
	//
	//inv:scope
	//inv:implies read:repo_hook
	ScopeWriteRepoHook = "write:repo_hook"

	// Reading and pinging repository webhooks.
	//
	//inv:scope
	ScopeReadRepoHook = "read:repo_hook"

	// Running an organization, with its teams and members.
	//
	//inv:scope
	//inv:implies write:org manage_runners:org
	ScopeAdminOrg = "admin:org"

	// Changing an organization's memberships and projects.
	//
	//inv:scope
	//inv:implies read:org
	ScopeWriteOrg = "write:org"

	// Reading an organization's teams, memberships and projects.
	//
	//inv:scope
	ScopeReadOrg = "read:org"

	// An organization's self-hosted runners.
	//
	//inv:scope
	ScopeManageRunnersOrg = "manage_runners:org"

	// Organization webhooks.
	//
	//inv:scope
	ScopeAdminOrgHook = "admin:org_hook"

	// Reading and changing the user's profile.
	//
	//inv:scope
	//inv:implies read:user user:email user:follow
	ScopeUser = "user"

	// Reading the user's profile.
	//
	//inv:scope
	ScopeReadUser = "read:user"

	// Reading the user's email addresses.
	//
	//inv:scope
	ScopeUserEmail = "user:email"

	// Following and unfollowing people.
	//
	//inv:scope
	ScopeUserFollow = "user:follow"

	// The user's SSH keys, deletion included.
	//
	//inv:scope
	//inv:implies write:public_key
	ScopeAdminPublicKey = "admin:public_key"

	// Adding SSH keys.
	//
	//inv:scope
	//inv:implies read:public_key
	ScopeWritePublicKey = "write:public_key"

	// Reading SSH keys.
	//
	//inv:scope
	ScopeReadPublicKey = "read:public_key"

	// The user's GPG keys, deletion included.
	//
	//inv:scope
	//inv:implies write:gpg_key
	ScopeAdminGPGKey = "admin:gpg_key"

	// Adding GPG keys.
	//
	//inv:scope
	//inv:implies read:gpg_key
	ScopeWriteGPGKey = "write:gpg_key"

	// Reading GPG keys.
	//
	//inv:scope
	ScopeReadGPGKey = "read:gpg_key"

	// The user's SSH signing keys, deletion included.
	//
	//inv:scope
	//inv:implies write:ssh_signing_key
	ScopeAdminSSHSigningKey = "admin:ssh_signing_key"

	// Adding SSH signing keys.
	//
	//inv:scope
	//inv:implies read:ssh_signing_key
	ScopeWriteSSHSigningKey = "write:ssh_signing_key"

	// Reading SSH signing keys.
	//
	//inv:scope
	ScopeReadSSHSigningKey = "read:ssh_signing_key"

	// Creating and changing gists.
	//
	//inv:scope
	ScopeGist = "gist"

	// The user's notifications and subscriptions.
	//
	//inv:scope
	ScopeNotifications = "notifications"

	// Reading and changing projects.
	//
	//inv:scope
	//inv:implies read:project
	ScopeProject = "project"

	// Reading projects.
	//
	//inv:scope
	ScopeReadProject = "read:project"

	// Taking part in team discussions.
	//
	//inv:scope
	//inv:implies read:discussion
	ScopeWriteDiscussion = "write:discussion"

	// Reading team discussions.
	//
	//inv:scope
	ScopeReadDiscussion = "read:discussion"

	// Publishing packages.
	//
	//inv:scope
	//inv:implies read:packages
	ScopeWritePackages = "write:packages"

	// Downloading packages.
	//
	//inv:scope
	ScopeReadPackages = "read:packages"

	// Deleting packages.
	//
	//inv:scope
	ScopeDeletePackages = "delete:packages"

	// Creating and running codespaces.
	//
	//inv:scope
	//inv:implies codespace:secrets
	ScopeCodespace = "codespace"

	// The secrets of codespaces.
	//
	//inv:scope
	ScopeCodespaceSecrets = "codespace:secrets"

	// Copilot settings and seats.
	//
	//inv:scope
	//inv:implies manage_billing:copilot
	ScopeCopilot = "copilot"

	// Copilot seats and their billing.
	//
	//inv:scope
	ScopeManageBillingCopilot = "manage_billing:copilot"

	// Changing the network configurations of hosted compute.
	//
	//inv:scope
	//inv:implies read:network_configurations
	ScopeWriteNetworkConfigurations = "write:network_configurations"

	// Reading the network configurations of hosted compute.
	//
	//inv:scope
	ScopeReadNetworkConfigurations = "read:network_configurations"

	// Running an enterprise.
	//
	//inv:scope
	//inv:implies manage_runners:enterprise manage_billing:enterprise read:enterprise scim:enterprise
	ScopeAdminEnterprise = "admin:enterprise"

	// An enterprise's self-hosted runners.
	//
	//inv:scope
	ScopeManageRunnersEnterprise = "manage_runners:enterprise"

	// An enterprise's billing.
	//
	//inv:scope
	ScopeManageBillingEnterprise = "manage_billing:enterprise"

	// Reading an enterprise's profile.
	//
	//inv:scope
	ScopeReadEnterprise = "read:enterprise"

	// Provisioning an enterprise's users and groups through SCIM.
	//
	//inv:scope
	ScopeSCIMEnterprise = "scim:enterprise"

	// Full use of the audit log.
	//
	//inv:scope
	//inv:implies read:audit_log
	ScopeAuditLog = "audit_log"

	// Reading the audit log.
	//
	//inv:scope
	ScopeReadAuditLog = "read:audit_log"

	// Administering a GitHub Enterprise Server.
	//
	//inv:scope
	ScopeSiteAdmin = "site_admin"
)
