AWSTemplateFormatVersion: "2010-09-09"
Description: Postern's readers, scanners and MCP endpoint on Lambda, for callers with an OIDC token.

Parameters:
  OidcIssuer:
    Type: String
    Description: For Cognito, https://cognito-idp.REGION.amazonaws.com/POOL_ID
    AllowedPattern: ^https://\S+$
  OidcAudience:
    Type: String
    Description: For Cognito, the id of the app client
    AllowedPattern: ^[^\s,]+$
  SecretArn:
    Type: String
    Description: The full ARN of a secret that holds POSTERN_DATABASE_URL and any other settings, as a JSON object
    AllowedPattern: ^arn:aws[a-z-]*:secretsmanager:[a-z0-9-]+:\d{12}:secret:[\w/+=.@-]+$
  ReservedConcurrency:
    Type: Number
    Description: The most instances at once. It bounds the cost and the connections to PostgreSQL
    Default: 10
    MinValue: 1
  ChromiumLayerArn:
    Type: String
    Description: A layer version with an x86-64 Chromium. Without one, no page is rendered
    Default: ""
  ChromiumPath:
    Type: String
    Description: The executable in that layer
    Default: /opt/chromium

Conditions:
  Renders: !Not [!Equals [!Ref ChromiumLayerArn, ""]]

Resources:
  Logs:
    Type: AWS::Logs::LogGroup
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      RetentionInDays: 30

  FunctionRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: { Service: lambda.amazonaws.com }
            Action: sts:AssumeRole
      Policies:
        - PolicyName: own-secret-and-logs
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: secretsmanager:GetSecretValue
                Resource: !Ref SecretArn
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt Logs.Arn

  Function:
    Type: AWS::Lambda::Function
    Metadata:
      cfn-lint:
        config:
          # Code is a local folder, which "aws cloudformation package" uploads.
          ignore_checks: [W3002]
    Properties:
      Code: bundle
      Handler: index.handler
      Runtime: nodejs24.x
      Role: !GetAtt FunctionRole.Arn
      # A worker that reads a heavy page may take 1,024 MB.
      MemorySize: 2048
      Timeout: 29
      ReservedConcurrentExecutions: !Ref ReservedConcurrency
      Layers: !If [Renders, [!Ref ChromiumLayerArn], !Ref AWS::NoValue]
      LoggingConfig:
        LogGroup: !Ref Logs
      Environment:
        Variables:
          POSTERN_AWS_SECRET_ID: !Ref SecretArn
          POSTERN_OIDC_ISSUER: !Ref OidcIssuer
          POSTERN_OIDC_AUDIENCE: !Ref OidcAudience
          POSTERN_BROWSER: !If [Renders, !Ref ChromiumPath, "off"]
          # Lambda has no user namespaces for Chromium's sandbox, and only /tmp can be written.
          POSTERN_BROWSER_SANDBOX: "0"
          HOME: /tmp
          # Amazon's own authorities, which sign the certificates of RDS.
          NODE_EXTRA_CA_CERTS: /var/runtime/ca-cert.pem

  # A role, because a permission on the function would need a wildcard for the tool's name.
  ApiRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: { Service: apigateway.amazonaws.com }
            Action: sts:AssumeRole
      Policies:
        - PolicyName: invoke-postern
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: lambda:InvokeFunction
                Resource: !GetAtt Function.Arn

  Api:
    Type: AWS::ApiGatewayV2::Api
    Properties:
      Name: !Ref AWS::StackName
      ProtocolType: HTTP

  Stage:
    Type: AWS::ApiGatewayV2::Stage
    Properties:
      ApiId: !Ref Api
      StageName: $default
      AutoDeploy: true
      DefaultRouteSettings:
        ThrottlingRateLimit: 50
        ThrottlingBurstLimit: 100

  # The function checks each token too. This check keeps strangers from using up its concurrency.
  Authorizer:
    Type: AWS::ApiGatewayV2::Authorizer
    Properties:
      ApiId: !Ref Api
      Name: oidc
      AuthorizerType: JWT
      IdentitySource: [$request.header.Authorization]
      JwtConfiguration:
        Issuer: !Ref OidcIssuer
        Audience: [!Ref OidcAudience]

  Integration:
    Type: AWS::ApiGatewayV2::Integration
    Properties:
      ApiId: !Ref Api
      IntegrationType: AWS_PROXY
      IntegrationUri: !GetAtt Function.Arn
      CredentialsArn: !GetAtt ApiRole.Arn
      PayloadFormatVersion: "2.0"

  ListToolsRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref Api
      RouteKey: GET /api/tools
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
      Target: !Sub integrations/${Integration}

  CallToolRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref Api
      RouteKey: POST /api/tools/{name}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
      Target: !Sub integrations/${Integration}

  McpRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref Api
      RouteKey: POST /mcp
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
      Target: !Sub integrations/${Integration}

  # Older MCP clients ask for a stream, and expect 405 where there is none.
  McpStreamRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref Api
      RouteKey: GET /mcp
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
      Target: !Sub integrations/${Integration}

Outputs:
  Url:
    Description: The API's address. MCP is at /mcp
    Value: !GetAtt Api.ApiEndpoint
